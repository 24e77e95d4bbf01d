"""Whose turn it is in tournaments' duels, the oldest first. That a game is under way is no secret.

Each query reads one table. A round opens thousands of duels at once, and until PostgreSQL has counted them
it would plan a join as if there were none.
"""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

from duels import models as duel_models
from duels import selectors as duel_selectors
from duels.admin.console import operator_of
from duels.players import accounts
from duels.players.models import Player
from duels.services import authority
from duels.shapes import Duel
from duels.web.paging import Page, page_of
from ledger import store
from tournaments.models import OpenDuel, Tournament
from tournaments.projections import TOURNAMENTS
from tournaments.rules.tournament import UNDER_WAY

ROWS = 12
MOST_SORTED = 200
DUELS_PER_QUERY = 50


class HoldUp(NamedTuple):
    player: str
    duel: Duel
    tournament: str | None


def holding_up(
    request: HttpRequest, tournament_id: str | None = None, player: Player | None = None
) -> Page[HoldUp]:
    def read(part: slice) -> list[HoldUp]:
        ids = [tournament_id] if tournament_id else _played_live(operator_of(request))
        found = list(islice(_turns(ids, player), part.start, part.stop))
        duels = {duel.id: duel for duel in duel_selectors.duels([id for id, _ in found])}
        players = accounts.usernames(whose for _, whose in found)
        tournaments = Tournament.objects.filter(id__in=[duel.tournament for duel in duels.values()])
        names = dict(tournaments.values_list("id", "name"))
        return [
            HoldUp(players[whose], duels[id], names.get(duels[id].tournament or "")) for id, whose in found
        ]

    return page_of(read, ROWS, request.GET, "holding-up")


def _turns(tournaments: list[str], player: Player | None) -> Iterator[tuple[str, int]]:
    """Each duel that a match waits for, with each player who could play in it now."""
    seats = duel_models.Seat.objects.filter(to_play=True, **{"player": player} if player else {})
    oldest_first = _candidates(tournaments, player).order_by("opened_at", "id").values_list("id", flat=True)
    for start in count(0, DUELS_PER_QUERY):
        duels = list(oldest_first[start : start + DUELS_PER_QUERY])
        awaited = list(OpenDuel.objects.filter(duel__in=duels).values_list("duel_id", flat=True))
        turns = seats.filter(duel__in=awaited).values_list("duel_id", "player_id")
        yield from sorted(turns, key=lambda turn: (duels.index(turn[0]), turn[1]))
        if len(duels) < DUELS_PER_QUERY:
            return


def _candidates(tournaments: list[str], player: Player | None) -> QuerySet[duel_models.Duel]:
    """A few are quicker to sort. Among many, the index of active duels by age soon comes to enough."""
    whose = {"tournament__in": tournaments}
    duels = duel_models.Duel.objects.filter(**whose)
    if player:
        return duels.filter(id__in=list(player.seats.filter(over_at=None).values_list("duel_id", flat=True)))
    few = list(OpenDuel.objects.filter(**whose).values_list("duel_id", flat=True)[: MOST_SORTED + 1])
    return duels.filter(id__in=few) if len(few) <= MOST_SORTED else duels.filter(status="active")


def _played_live(reader: Player) -> list[str]:
    """Nobody holds up a league or an arena."""
    theirs = authority.run_by(reader, "tournament").filter(status__in=UNDER_WAY).values_list("id", flat=True)
    under_way = store.read_states(TOURNAMENTS, list(theirs)).values()
    return [t.id for t in under_way if t.stage.plan.is_live]
