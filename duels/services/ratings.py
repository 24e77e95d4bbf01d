"""Gathering from other duels what the rules need to rate one."""

from collections.abc import Iterable
from datetime import datetime

from duels import tallies
from duels.rules import commands, rater
from duels.rules.duel import Duel
from duels.rules.events import Rating, RatingChange
from duels.services import outages
from ledger import sql

_LAST_STEP = "(SELECT MAX(number) FROM duels_ratingstep WHERE player_id = ?)"
_MEETINGS = """SELECT SUM(meetings_change) FROM duels_ratingstep
    WHERE player_id = ? AND opponent_id = ? AND over_at > ?"""


def read(players: Iterable[int]) -> tuple[Rating, ...]:
    """The ratings as they stand now, which stay locked until the transaction ends."""
    ids = list(players)
    locked = tallies.lock(ids)
    [last_steps] = sql.execute(f"SELECT {', '.join([_LAST_STEP] * len(ids))}", ids)
    return tuple(
        Rating(player, (last or 0) + 1, locked[player]["mu_change"], locked[player]["sigma_change"])
        for player, last in zip(ids, last_steps, strict=True)
    )


def changes(duel: Duel) -> tuple[RatingChange, ...]:
    """What this result is worth, by the ratings as they stand now."""
    return rater.earned(duel, read(duel.players))


def assessment(duel: Duel, now: datetime) -> list[commands.Command]:
    """For a duel that has just filled or finished. A repeat is known at once, so its players are told."""
    if not (rater.may_be_rated(duel) if duel.is_over else _is_repeat(duel, now)):
        return []
    reading = commands.ReadRatings(read(duel.players))
    meetings = _meetings(duel, now)  # under the ratings' lock, so that two duels cannot both be the third
    if not duel.is_over and meetings < rater.MAX_MEETINGS:  # one was voided just now
        return []
    return [reading, commands.Assess(meetings, duel.is_over and outages.overlap(duel.clocks_run_out))]


def _is_repeat(duel: Duel, now: datetime) -> bool:
    return duel.for_rating and _meetings(duel, now) >= rater.MAX_MEETINGS


def _meetings(duel: Duel, now: datetime) -> int:
    if not rater.limits_meetings(duel):
        return 0
    [(count,)] = sql.execute(_MEETINGS, sql.adapted([*duel.players, now - rater.MEETINGS_PERIOD]))
    return int(count or 0)
