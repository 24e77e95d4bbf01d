from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors as duel_selectors
from duels.players import accounts
from duels.players.models import Player
from duels.services import authority
from duels.shapes import Duel
from duels.web.decisions import Reason
from duels.web.fields import Input, Text, read_body, read_query
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from duels.web.views import Endpoint
from tournaments import selectors, shapes
from tournaments.api.decisions import OnTournament
from tournaments.services import entries, seats
from tournaments.services.operated import running


class ForPlayer(Input):
    player = Text(required=False, allow_null=True, max_length=200, help_text="Staff, for someone else.")


class NewEntry(ForPlayer):
    entry_code = Text(required=False, allow_blank=True, max_length=200, help_text="If it has one.")


class Withdrawal(ForPlayer, Reason):
    pass


class PlayerQuery(PageQuery):
    player = serializers.CharField(required=False, max_length=200, help_text="Only this player's.")


def player_in(query: dict[str, Any]) -> int | None:
    return accounts.find(query["player"], field="player").pk if "player" in query else None


class EntryEndpoint(OnTournament):
    to_write = None

    def named(self, name: str | None) -> Player:
        return accounts.find(name, field="player") if name else self.player


class Enter(EntryEndpoint):
    @describe("tournaments_enter", "Enter", shapes.Tournament, body=NewEntry, previews=True)
    def post(self, request: Request, id: str) -> Response:
        body = read_body(request, NewEntry)
        players, code = [self.named(body.get("player"))], body.get("entry_code", "")
        return self.run(entries.enter, id, players=players, entry_code=code)


class Play(Endpoint):
    @describe("tournaments_play", "My next duel in an arena, ready to start", Duel, status=[200, 201])
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        duel, is_new = seats.play(tournament_id=id, player=self.player)
        return Response(duel_selectors.shown(duel), 201 if is_new else 200)


class CheckIn(EntryEndpoint):
    @describe("tournaments_check_in", "Check in", shapes.Tournament, body=ForPlayer, previews=True)
    def post(self, request: Request, id: str) -> Response:
        return self.run(entries.check_in, id, player=self.named(read_body(request, ForPlayer).get("player")))


class Withdraw(EntryEndpoint):
    @describe(
        "tournaments_withdraw",
        "Withdraw, forfeiting what is left",
        shapes.Tournament,
        body=Withdrawal,
        previews=True,
    )
    def post(self, request: Request, id: str) -> Response:
        body = read_body(request, Withdrawal)
        if body.get("reason"):  # or anyone could write in any ledger for ever
            authority.require(self.player, running(id))
        return self.run(entries.withdraw, id, **body | {"player": self.named(body.get("player"))})


class Entries(Endpoint):
    @describe("tournaments_entries", "Its players, by seed", Page[shapes.Entry], query=PlayerQuery)
    def get(self, request: Request, id: str) -> Response:
        with selectors.opened(id) as t:
            player = player_in(read_query(request, PlayerQuery))
            return Response(page_by_position(request, lambda part: selectors.entries(t, part, player=player)))
