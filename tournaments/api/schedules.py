from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels.web.fields import read_query
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from duels.web.views import Endpoint
from tournaments import selectors, shapes


class SeasonQuery(PageQuery):
    since = serializers.DateField(required=False, help_text="The first day, in the schedule's time zone.")
    until = serializers.DateField(required=False, help_text="The last day.")


class Schedules(Endpoint):
    @describe("schedules_list", "Schedules, by name", Page[shapes.Schedule], query=PageQuery)
    def get(self, request: Request) -> Response:
        return Response(page_by_position(request, selectors.schedules))


class Schedule(Endpoint):
    @describe("schedules_read", "One schedule", shapes.Schedule)
    def get(self, request: Request, id: str) -> Response:
        return Response(selectors.shown_schedule(selectors.schedule(id)))


class Season(Endpoint):
    @describe("schedules_standings", "Its season table", Page[shapes.SeasonStanding], query=SeasonQuery)
    def get(self, request: Request, id: str) -> Response:
        query = read_query(request, SeasonQuery)
        row, days = selectors.schedule(id), (query.get("since"), query.get("until"))
        return Response(page_by_position(request, lambda part: selectors.part_of_season(row, part, *days)))
