from functools import partial
from typing import get_args

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels.services import authority
from duels.shapes import Event
from duels.web.decisions import Deciding
from duels.web.fields import Input, json_object, read_query
from duels.web.pagination import Page, PageQuery, page_by_key, page_by_position
from duels.web.schema import describe, describe_file
from duels.web.views import Endpoint
from tournaments import exports, selectors, shapes
from tournaments.api.decisions import OnTournament
from tournaments.api.definition import CHANGES, DEFINITION
from tournaments.api.entries import PlayerQuery, player_in
from tournaments.rules.tournament import Status
from tournaments.services import setup
from tournaments.services.operated import running


class LedgerPage(Page[Event]):
    """Some of a tournament's events. `players` maps the ids that they use to usernames."""

    players: dict[str, str]


class TournamentQuery(PageQuery):
    status = serializers.ChoiceField(get_args(Status), required=False)


class MatchQuery(PlayerQuery):
    round = serializers.IntegerField(required=False, min_value=1, help_text="In whichever stage or bracket.")


class StageQuery(PlayerQuery):
    stage = serializers.IntegerField(required=False, help_text="Without it, overall.")


class ExportQuery(Input):
    format = serializers.ChoiceField(exports.FORMATS, default="csv")
    part = serializers.ChoiceField(exports.PARTS, default="standings", help_text="Of a CSV file.")


class Tournaments(Deciding):
    is_short = True
    to_write = authority.HOST

    @describe("tournaments_list", "Tournaments, newest first", Page[shapes.Tournament], query=TournamentQuery)
    def get(self, request: Request) -> Response:
        found = selectors.search(status=read_query(request, TournamentQuery).get("status"))
        return Response(
            page_by_key(request, found, ("created_at", "id"), lambda rows: list(map(selectors.shown, rows)))
        )

    @describe(
        "tournaments_create",
        "Create one (staff)",
        shapes.Tournament,
        status=[201],
        body=DEFINITION,
        previews=True,
    )
    def post(self, request: Request) -> Response:
        create = partial(setup.create, fields=json_object(request), by=self.player)
        return self.decide(create, selectors.tournament, 201)


class Tournament(OnTournament):
    @describe("tournaments_read", "One tournament", shapes.Tournament)
    def get(self, request: Request, id: str) -> Response:
        return Response(selectors.tournament(id))

    @describe(
        "tournaments_edit",
        "Change fields, before the start (staff)",
        shapes.Tournament,
        body=CHANGES,
        previews=True,
    )
    def patch(self, request: Request, id: str) -> Response:
        return self.run(setup.edit, id, fields=json_object(request))


class Export(Endpoint):
    permission_classes = [permissions.IsAuthenticated]

    @describe_file("tournaments_export", "Its results as a file (staff)", query=ExportQuery)
    def get(self, request: Request, id: str) -> HttpResponse:
        authority.require(self.player, running(id))  # it is all public, but costly
        file = exports.export(id, **read_query(request, ExportQuery))
        disposition = content_disposition_header(True, file.filename) or ""
        return HttpResponse(file.content, file.content_type, headers={"Content-Disposition": disposition})


class Matches(Endpoint):
    @describe("tournaments_matches", "Its matches", Page[shapes.Match], query=MatchQuery)
    def get(self, request: Request, id: str) -> Response:
        with selectors.opened(id) as t:
            query = read_query(request, MatchQuery)
            find = partial(selectors.find_matches, t, player=player_in(query), round=query.get("round"))
            return Response(page_by_position(request, lambda part: selectors.matches(t, find(part))))


class Standings(Endpoint):
    @describe("tournaments_standings", "Its standings, by rank", Page[shapes.Standing], query=StageQuery)
    def get(self, request: Request, id: str) -> Response:
        with selectors.opened(id) as t:
            query = read_query(request, StageQuery)
            read = partial(selectors.standings, t, query.get("stage"), player=player_in(query))
            return Response(page_by_position(request, read))


class Ledger(Endpoint):
    @describe("tournaments_ledger", "Its events, from the first", LedgerPage, query=PageQuery)
    def get(self, request: Request, id: str) -> Response:
        page = page_by_position(request, lambda part: selectors.events(id, part))
        return Response(LedgerPage(page.results, page.next, selectors.names_in(id, page.results)))


class Me(Endpoint):
    permission_classes = [permissions.IsAuthenticated]

    @describe("players_me", "My profile, and what waits for me", shapes.Me)
    def get(self, request: Request) -> Response:
        return Response(selectors.me(self.player))
