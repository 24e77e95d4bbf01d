"""Sharing a tournament or a schedule with other organisers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rest_framework import permissions
from rest_framework.request import Request
from rest_framework.response import Response

from duels.players import accounts
from duels.services import authority
from duels.web.decisions import Deciding, Reason
from duels.web.fields import Text, read_body
from duels.web.schema import describe
from tournaments import shapes
from tournaments.selectors.shares import organisers_of
from tournaments.services import sharing


class Sharing(Reason):
    player = Text(max_length=200)


def _describe(name: str, summary: str) -> Callable[..., Any]:
    return describe(name, f"{summary} (staff)", shapes.Organisers, body=Sharing, previews=True)


class Shared(Deciding):
    permission_classes = [permissions.IsAuthenticated]
    to_write = authority.ORGANISER

    def read(self, kind: sharing.Kind, id: str) -> Response:
        sharing.require_runs(kind, id, self.player)
        return Response(shapes.Organisers(organisers_of(id)))

    def run(self, service: Callable[..., None], kind: sharing.Kind, id: str) -> Response:
        body = read_body(self.request, Sharing)
        body["player"] = accounts.find(body["player"], field="player")
        carry_out = partial(service, kind=kind, id=id, by=self.player, **body)
        return self.decide(carry_out, lambda _: shapes.Organisers(organisers_of(id)))


class ShareTournament(Shared):
    @describe("tournaments_organisers", "Who runs it (staff)", shapes.Organisers)
    def get(self, request: Request, id: str) -> Response:
        return self.read("tournament", id)

    @_describe("tournaments_share", "Let another organiser run it too")
    def post(self, request: Request, id: str) -> Response:
        return self.run(sharing.share, "tournament", id)


class UnshareTournament(Shared):
    @_describe("tournaments_unshare", "Stop sharing it with an organiser")
    def post(self, request: Request, id: str) -> Response:
        return self.run(sharing.unshare, "tournament", id)


class ShareSchedule(Shared):
    @describe("schedules_organisers", "Who runs it (staff)", shapes.Organisers)
    def get(self, request: Request, id: str) -> Response:
        return self.read("schedule", id)

    @_describe("schedules_share", "Let another organiser run it and its tournaments too")
    def post(self, request: Request, id: str) -> Response:
        return self.run(sharing.share, "schedule", id)


class UnshareSchedule(Shared):
    @_describe("schedules_unshare", "Stop sharing it with an organiser")
    def post(self, request: Request, id: str) -> Response:
        return self.run(sharing.unshare, "schedule", id)
