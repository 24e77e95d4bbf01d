from typing import get_args

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors, shapes
from duels.players import accounts
from duels.players.models import Player
from duels.rules.duel import Status
from duels.rules.refusals import Refusal
from duels.services import tables
from duels.web.fields import Boolean, Input, Moment, Text, read_body, read_query
from duels.web.pagination import Page, PageQuery, page_by_key
from duels.web.schema import describe
from duels.web.views import Endpoint
from ledger.store import ID_PATTERN


class NewDuel(Input):
    opponent = Text(
        required=False,
        allow_null=True,
        max_length=200,
        help_text="Hold the seat for this player, or `house`.",
    )
    private = Boolean(required=False, help_text="Every table is public, so true is refused.")


class DuelQuery(PageQuery):
    status = serializers.ChoiceField(get_args(Status), required=False)
    player = serializers.CharField(required=False, max_length=200)
    opponent = serializers.CharField(required=False, max_length=200, help_text="Its other player.")
    tournament = serializers.RegexField(f"^{ID_PATTERN}$", required=False)
    since = Moment(required=False, help_text="Opened at this time or later.")
    until = Moment(required=False, help_text="Opened before this time.")


_COLUMNS = {"tournament": "tournament", "since": "opened_at__gte", "until": "opened_at__lt"}


def named(fields: dict[str, str], field: str) -> Player | None:
    return accounts.find(fields[field], field=field) if fields.get(field) else None


class Duels(Endpoint):
    is_short = True

    @describe("duels_list", "Duels, newest first", Page[shapes.Duel], query=DuelQuery)
    def get(self, request: Request) -> Response:
        query = read_query(request, DuelQuery)
        found = selectors.search(status=query.get("status"), player=named(query, "player"))
        if opponent := named(query, "opponent"):
            found = found.filter(seats__player=opponent)
        found = found.filter(**{column: query[name] for name, column in _COLUMNS.items() if name in query})
        return Response(
            page_by_key(
                request, found, ("opened_at", "id"), lambda rows: selectors.duels([r.id for r in rows])
            )
        )

    @describe("duels_open", "Open a table", shapes.Duel, status=[201], body=NewDuel)
    def post(self, request: Request) -> Response:
        body = read_body(request, NewDuel)
        if body.get("private"):
            raise Refusal("private_table", "Every table is public. Name an `opponent` to hold the seat.")
        duel = tables.open_table(player=self.player, opponent=named(body, "opponent"))
        return Response(selectors.shown(duel), 201)


class Quick(Endpoint):
    is_short = True

    @describe("duels_quick", "Quick match: a rated duel with whoever comes", shapes.Duel, status=[200, 201])
    def post(self, request: Request) -> Response:
        read_body(request)
        duel, is_new = tables.quick_match(player=self.player)
        return Response(selectors.shown(duel), 201 if is_new else 200)


class Duel(Endpoint):
    @describe("duels_read", "One duel", shapes.Duel)
    def get(self, request: Request, id: str) -> Response:
        return Response(selectors.shown(selectors.visible(id, self.viewer)))


class Join(Endpoint):
    @describe("duels_join", "Take the second seat", shapes.Duel)
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        return Response(selectors.shown(tables.join(duel_id=id, player=self.player)))


class Decline(Endpoint):
    @describe("duels_decline", "Decline an invitation, which opens the seat to all", shapes.Duel)
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        return Response(selectors.shown(tables.decline(duel_id=id, player=self.player)))


class Cancel(Endpoint):
    @describe("duels_cancel", "Cancel my table, before anyone joins or starts", shapes.Duel)
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        return Response(selectors.shown(tables.cancel(duel_id=id, player=self.player)))


class Rematch(Endpoint):
    is_short = True

    @describe(
        "duels_rematch",
        "Play a duel's opponent again. Both get the same Duel",
        shapes.Duel,
        status=[200, 201],
    )
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        duel, is_new = tables.rematch(duel_id=id, player=self.player)
        return Response(selectors.shown(duel), 201 if is_new else 200)


class Ledger(Endpoint):
    @describe("duels_ledger", "Every event of a duel, once it is over", shapes.Ledger)
    def get(self, request: Request, id: str) -> Response:
        return Response(selectors.ledger(id))
