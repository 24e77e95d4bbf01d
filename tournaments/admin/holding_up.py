"""Whose turn it is in tournaments' duels, the oldest first. That a game is under way is no secret."""

from typing import NamedTuple

from django.http import HttpRequest

from duels import selectors as duel_selectors
from duels.models import Seat
from duels.shapes import Duel
from duels.web.paging import Page, page_of
from tournaments.models import OpenDuel, Tournament

ROWS = 12


class HoldUp(NamedTuple):
    player: str
    duel: Duel
    tournament: str | None


def holding_up(request: HttpRequest, tournament_id: str | None = None, player: str = "") -> Page[HoldUp]:
    open_duels = OpenDuel.objects.filter(**{"tournament_id": tournament_id} if tournament_id else {})
    seats = Seat.objects.filter(duel__in=open_duels.values("duel_id"), to_play=True)
    seats = seats.filter(player__username=player) if player else seats
    in_order = seats.order_by("duel__opened_at", "duel_id", "player_id")

    def read(part: slice) -> list[HoldUp]:
        found = list(in_order.values_list("duel_id", "player__username")[part])
        duels = {duel.id: duel for duel in duel_selectors.duels([id for id, _ in found])}
        tournaments = Tournament.objects.filter(id__in=[duel.tournament for duel in duels.values()])
        names = dict(tournaments.values_list("id", "name"))
        return [HoldUp(name, duels[id], names.get(duels[id].tournament or "")) for id, name in found]

    return page_of(read, ROWS, request.GET, "holding-up")
