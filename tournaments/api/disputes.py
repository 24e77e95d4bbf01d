"""What operators decide about a match, a duel or an outage."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors as duel_selectors
from duels.models import Outage as OutageRow
from duels.players import accounts
from duels.rules.refusals import Invalid
from duels.services import authority, outages
from duels.shapes import Duel, Outage
from duels.web.decisions import Deciding, ForOperators, NeededReason, Reason, cascade
from duels.web.fields import Boolean, Integer, Moment, Text, read_body
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from ledger import clock
from tournaments import selectors, shapes
from tournaments.services import rulings


class Ruling(NeededReason):
    winner = Text(required=False, allow_null=True, max_length=200)
    draw = Boolean(required=False, help_text="In a round robin, a Swiss or an arena.")
    cascade = cascade()


class Voiding(NeededReason):
    cascade = cascade()


class Extension(NeededReason):
    seconds = Integer()
    match = Boolean(required=False, help_text="The start window of all its match's duels.")


class NewOutage(Voiding):
    since = Moment()
    until = Moment(required=False, help_text="Left out: now.")


class Rule(Deciding):
    to_write = authority.HOST

    @describe("matches_rule", "Name its winner, or a draw (staff)", shapes.Match, body=Ruling, previews=True)
    def post(self, request: Request, id: str) -> Response:
        body = read_body(request, Ruling)
        name, is_draw = body.pop("winner", None), body.pop("draw", False)
        if bool(name) == is_draw:
            raise Invalid({"winner": "Give either a `winner` or `draw`: true."})
        winner = accounts.find(name, field="winner") if name else None
        rule = partial(rulings.rule, match_id=id, winner=winner, by=self.player, **body)
        return self.decide(rule, lambda _: _match(id))


def _match(id: str) -> shapes.Match:
    tournament_id, key = selectors.split_match_id(id)
    with selectors.opened(tournament_id) as t:
        return selectors.matches(t, t.matches_named([key]))[0]


class OnDuel(Deciding):
    to_write = authority.HOST

    def run(self, service: Callable[..., None], id: str, body: dict[str, Any]) -> Response:
        """Like anyone else, an operator does not know of an arena's unanswered game."""
        carry_out = partial(
            service, duel_id=duel_selectors.visible(id, self.viewer).id, by=self.player, **body
        )
        return self.decide(carry_out, lambda _: duel_selectors.shown(duel_selectors.state(id)))


class Void(OnDuel):
    @describe("duels_void", "Void it. A match gets a fresh one (staff)", Duel, body=Voiding, previews=True)
    def post(self, request: Request, id: str) -> Response:
        return self.run(rulings.void_duel, id, read_body(request, Voiding))


class Extend(OnDuel):
    @describe("duels_extend", "Add time to its clock (staff)", Duel, body=Extension, previews=True)
    def post(self, request: Request, id: str) -> Response:
        body = read_body(request, Extension)
        return self.run(rulings.extend_match if body.pop("match", False) else rulings.extend_window, id, body)


class Outages(ForOperators):
    @describe("outages_list", "Outages, newest first (staff)", Page[Outage], query=PageQuery)
    def get(self, request: Request) -> Response:
        rows = OutageRow.objects.order_by("-until", "-id")
        return Response(page_by_position(request, lambda part: list(map(duel_selectors.outage, rows[part]))))

    @describe("outages_declare", "Declare one (staff)", Outage, status=[201], body=NewOutage, previews=True)
    def post(self, request: Request) -> Response:
        body = {"until": clock.now()} | read_body(request, NewOutage)
        declared = OutageRow.objects.filter(since=body["since"], until=body["until"])
        declare = partial(rulings.declare_outage, by=self.player, **body)
        return self.decide(declare, lambda _: duel_selectors.outage(declared[0]), 201)


class WithdrawOutage(Deciding):
    @describe("outages_withdraw", "Remove one that is wrong (staff)", None, body=Reason, previews=True)
    def post(self, request: Request, id: int) -> Response:
        return self.decide(
            partial(outages.withdraw, outage_id=id, by=self.player, **read_body(request, Reason))
        )
