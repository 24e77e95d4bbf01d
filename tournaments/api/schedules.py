from functools import partial

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels.services import authority
from duels.web.decisions import Deciding, Reason
from duels.web.fields import Input, json_object, read_body, read_query
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from duels.web.views import Endpoint
from tournaments import selectors, shapes
from tournaments.api.definition import TIMETABLE, TIMETABLE_CHANGES
from tournaments.services import schedules


class SeasonQuery(PageQuery):
    since = serializers.DateField(required=False, help_text="The first day, in the schedule's time zone.")
    until = serializers.DateField(required=False, help_text="The last day.")


class EditQuery(Input):
    move_runs = serializers.BooleanField(default=True, help_text="A run that is open takes the new time.")


class ForOrganisers(Deciding):
    to_write = authority.ORGANISER


class Schedules(ForOrganisers):
    is_short = True

    @describe("schedules_list", "Schedules, by name", Page[shapes.Schedule], query=PageQuery)
    def get(self, request: Request) -> Response:
        return Response(page_by_position(request, selectors.schedules))

    @describe(
        "schedules_add", "Add one (staff)", shapes.Schedule, status=[201], body=TIMETABLE, previews=True
    )
    def post(self, request: Request) -> Response:
        add = partial(schedules.add, fields=json_object(request), by=self.player)
        return self.decide(add, selectors.shown_schedule, 201)


class Schedule(ForOrganisers):
    @describe("schedules_read", "One schedule", shapes.Schedule)
    def get(self, request: Request, id: str) -> Response:
        return Response(selectors.shown_schedule(selectors.schedule(id)))

    @describe(
        "schedules_edit",
        "Change fields (staff)",
        shapes.Schedule,
        body=TIMETABLE_CHANGES,
        query=EditQuery,
        previews=True,
    )
    def patch(self, request: Request, id: str) -> Response:
        options = {"fields": json_object(request), **read_query(request, EditQuery)}
        return self.decide(
            partial(schedules.edit, schedule_id=id, by=self.player, **options), selectors.shown_schedule
        )

    @describe("schedules_remove", "Remove it. Its tournaments stay (staff)", None, previews=True)
    def delete(self, request: Request, id: str) -> Response:
        return self.decide(partial(schedules.remove, schedule_id=id, by=self.player))


class Pausing(ForOrganisers):
    def set_paused(self, id: str, paused: bool) -> Response:
        options = {"paused": paused, "by": self.player, **read_body(self.request, Reason)}
        return self.decide(partial(schedules.set_paused, schedule_id=id, **options), selectors.shown_schedule)


class Pause(Pausing):
    @describe("schedules_pause", "Make no more runs (staff)", shapes.Schedule, body=Reason, previews=True)
    def post(self, request: Request, id: str) -> Response:
        return self.set_paused(id, True)


class Resume(Pausing):
    @describe("schedules_resume", "Make runs again (staff)", shapes.Schedule, body=Reason, previews=True)
    def post(self, request: Request, id: str) -> Response:
        return self.set_paused(id, False)


class Season(Endpoint):
    @describe("schedules_standings", "Its season table", Page[shapes.SeasonStanding], query=SeasonQuery)
    def get(self, request: Request, id: str) -> Response:
        query = read_query(request, SeasonQuery)
        row, days = selectors.schedule(id), (query.get("since"), query.get("until"))
        return Response(page_by_position(request, lambda part: selectors.part_of_season(row, part, *days)))
