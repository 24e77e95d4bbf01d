"""What operators decide about a tournament as a whole, and about its players."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels.players import accounts
from duels.services import authority
from duels.web.decisions import Deciding, NeededReason, Reason, cascade
from duels.web.fields import Input, Integer, Text, read_body
from duels.web.schema import describe
from tournaments import selectors, shapes
from tournaments.services import entries, rulings, setup


class Disqualification(NeededReason):
    player = Text(max_length=200)


class Reinstatement(Reason):
    player = Text(max_length=200)
    cascade = cascade()


class Reseeding(Reason):
    players = serializers.ListField(child=Text(max_length=200), help_text="The top seeds, in order.")


class NewBots(Input):
    bots = Integer(help_text="How many.")


def _describe(verb: str, summary: str, body: type[Input] | None = Reason) -> Callable[..., Any]:
    return describe(f"tournaments_{verb}", f"{summary} (staff)", shapes.Tournament, body=body, previews=True)


class OnTournament(Deciding):
    to_write: authority.Need | None = authority.HOST

    def run(self, service: Callable[..., None], id: str, **arguments: Any) -> Response:
        carry_out = partial(service, tournament_id=id, by=self.player, **arguments)
        return self.decide(carry_out, lambda _: selectors.tournament(id))

    def with_player(self, shape: type[Input]) -> dict[str, Any]:
        body = read_body(self.request, shape)
        return body | {"player": accounts.find(body["player"], field="player")}


class Start(OnTournament):
    @_describe("start", "Start it now", None)
    def post(self, request: Request, id: str) -> Response:
        return self.run(setup.start, id, **read_body(request))


class Pause(OnTournament):
    @_describe("pause", "Open no new duel")
    def post(self, request: Request, id: str) -> Response:
        return self.run(rulings.pause, id, **read_body(request, Reason))


class Resume(OnTournament):
    @_describe("resume", "Go on after a pause")
    def post(self, request: Request, id: str) -> Response:
        return self.run(rulings.resume, id, **read_body(request, Reason))


class Cancel(OnTournament):
    @_describe("cancel", "Cancel it, and void its open duels")
    def post(self, request: Request, id: str) -> Response:
        return self.run(rulings.cancel, id, **read_body(request, Reason))


class Disqualify(OnTournament):
    @_describe("disqualify", "Withdraw a player, and rank them last", Disqualification)
    def post(self, request: Request, id: str) -> Response:
        return self.run(entries.disqualify, id, **self.with_player(Disqualification))


class Reinstate(OnTournament):
    @_describe("reinstate", "Undo a withdrawal or a disqualification", Reinstatement)
    def post(self, request: Request, id: str) -> Response:
        return self.run(entries.reinstate, id, **self.with_player(Reinstatement))


class Reseed(OnTournament):
    @_describe("reseed", "Set the top seeds, before the start", Reseeding)
    def post(self, request: Request, id: str) -> Response:
        body = read_body(request, Reseeding)
        players = [accounts.find(name, field="players") for name in body["players"]]
        return self.run(entries.reseed, id, **body | {"players": players})


class Fill(OnTournament):
    @_describe("fill", "Enter bots, to rehearse", NewBots)
    def post(self, request: Request, id: str) -> Response:
        return self.run(entries.fill_with_bots, id, count=read_body(request, NewBots)["bots"])
