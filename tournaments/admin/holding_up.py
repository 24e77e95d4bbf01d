"""Whose turn it is in tournaments' duels, the oldest first. That a game is under way is no secret."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from duels import models as duel_models
from duels import selectors as duel_selectors
from duels.players.models import Player
from duels.shapes import Duel
from duels.web.paging import Page, page_of
from tournaments.models import OpenDuel, Tournament

ROWS = 12
MOST_SORTED = 200


class HoldUp(NamedTuple):
    player: str
    duel: Duel
    tournament: str | None


def holding_up(
    request: HttpRequest, tournament_id: str | None = None, player: Player | None = None
) -> Page[HoldUp]:
    open_duels = OpenDuel.objects.filter(**{"tournament_id": tournament_id} if tournament_id else {})
    seats = duel_models.Seat.objects.filter(to_play=True)
    if player:
        seats = seats.filter(player=player)
        own = seats.filter(Exists(open_duels.filter(duel=OuterRef("duel_id"))), over_at=None)
        awaited = duel_models.Duel.objects.filter(id__in=list(own.values_list("duel_id", flat=True)))
    else:
        awaited = _duels_among(open_duels).filter(Exists(seats.filter(duel=OuterRef("pk"))))

    def read(part: slice) -> list[HoldUp]:
        oldest = awaited.order_by("opened_at", "id").values("id")[: part.stop]  # each gives a row or two
        in_order = seats.filter(duel__in=oldest).order_by("duel__opened_at", "duel_id", "player_id")
        found = list(in_order.values_list("duel_id", "player__username")[part])
        duels = {duel.id: duel for duel in duel_selectors.duels([id for id, _ in found])}
        tournaments = Tournament.objects.filter(id__in=[duel.tournament for duel in duels.values()])
        names = dict(tournaments.values_list("id", "name"))
        return [HoldUp(name, duels[id], names.get(duels[id].tournament or "")) for id, name in found]

    return page_of(read, ROWS, request.GET, "holding-up")


def _duels_among(open_duels: QuerySet[OpenDuel]) -> QuerySet[duel_models.Duel]:
    """A few are quicker to sort. Among many, the index of active duels by age soon comes to enough."""
    few = list(open_duels.values_list("duel_id", flat=True)[: MOST_SORTED + 1])
    if len(few) <= MOST_SORTED:
        return duel_models.Duel.objects.filter(id__in=few)
    return duel_models.Duel.objects.filter(Exists(open_duels.filter(duel=OuterRef("pk"))), status="active")
