"""An arena's seats. Who waits for an answer is for the pairing alone, and for that player."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from duels.models import ArenaSeat
from ledger import sql
from tournaments.rules import seating
from tournaments.rules.tournament import Tournament

# Plain SQL, since every duel of an arena begins with these. The latest few seats of each phase are enough.
_OF_PHASE = f"""SELECT * FROM (SELECT phase, duel_id, opponent_id, since FROM duels_arenaseat
    WHERE tournament = ? AND player_id = ? AND phase = '{{0}}'
    ORDER BY since DESC LIMIT {seating.MAX_UNANSWERED}) AS {{0}}"""
_OWN_SEATS = " UNION ALL ".join(map(_OF_PHASE.format, ("to_play", "offered", "done")))
_OFFERS = f"""SELECT duel_id, player_id, since FROM duels_arenaseat
    WHERE tournament = ? AND phase = 'offered' AND opponent_id IS NULL AND player_id <> ?
    ORDER BY since LIMIT {seating.OFFERS_COMPARED}"""


class OwnSeats(NamedTuple):
    """`to_play` is the duel in which their game is not over. `duels` is counted only if there is a limit."""

    to_play: str | None
    unanswered: int
    last_opponent: int | None
    duels: int


def seats_of(t: Tournament, player: int) -> OwnSeats:
    seats = sql.execute(_OWN_SEATS, [t.id, player] * 3)
    met = [(sql.read_time(since), opponent) for _, _, opponent, since in seats if opponent]
    has_limit = t.definition.stages[0].max_duels
    return OwnSeats(
        to_play=next((duel for phase, duel, *_ in seats if phase == "to_play"), None),
        unanswered=sum(phase == "offered" for phase, *_ in seats),
        last_opponent=max(met)[1] if met else None,
        duels=ArenaSeat.objects.filter(tournament=t.id, player=player).count() if has_limit else 0,
    )


def offers(tournament_id: str, to: int) -> list[seating.Offer]:
    rows = sql.execute(_OFFERS, [tournament_id, to])
    return [seating.Offer(duel, player, sql.read_time(since)) for duel, player, since in rows]


def unanswered(tournament_id: str) -> QuerySet[ArenaSeat]:
    """First games that have yet to start, are under way, or have ended."""
    return ArenaSeat.objects.filter(tournament=tournament_id, opponent_id=None)


def busy_since(tournament_id: str, players: list[int], moment: datetime) -> set[int]:
    """Those of these players who were given a duel after that moment."""
    seats = ArenaSeat.objects.filter(tournament=tournament_id, player__in=players, since__gt=moment)
    return set(seats.values_list("player_id", flat=True))
