"""What must be known before a player takes a seat outside a tournament. No lock is shared by all tables."""

from collections.abc import Collection
from typing import NamedTuple

from django.conf import settings

from duels.players.models import Player
from duels.rules.refusals import Refusal
from ledger import sql
from ledger.locks import lock_first_free, lock_name

MAX_UNFINISHED_DUELS = 10
QUICK_TABLES_TRIED = 32
PAIRS_AT_ONCE = 8  # any more seekers open tables without waiting, which such a crowd soon fills
_PARTNER = ", partner"
_UNFINISHED = """SELECT s.duel_id, s.quick AND s.started_at IS NULL FROM duels_seat s, duels_duel d
    WHERE s.player_id = ? AND s.over_at IS NULL AND d.id = s.duel_id AND d.tournament IS NULL
    ORDER BY s.duel_id"""
_QUICK_TABLES = """SELECT id FROM duels_duel WHERE quick_priority IS NOT NULL AND {whose}
    ORDER BY quick_priority, opened_at LIMIT {most}"""


class Seats(NamedTuple):
    """A player's unfinished duels, and those of them that are quick and not yet started."""

    duels: list[str]
    unstarted_quick: list[str]

    def require_room(self) -> None:
        if settings.RATE_LIMITS and len(self.duels) >= MAX_UNFINISHED_DUELS:
            why = f"You have {MAX_UNFINISHED_DUELS} unfinished duels. Finish or cancel one first."
            raise Refusal("too_many_duels", why)


def lock(player: Player) -> None:
    """They can take no other seat until the transaction ends."""
    lock_name(f"seats of {player.pk}")


def seats_of(player: Player) -> Seats:
    rows = sql.execute(_UNFINISHED, [player.pk])
    return Seats([duel for duel, _ in rows], [duel for duel, is_unstarted in rows if is_unstarted])


def claim_quick_table(player: Player, *, but: Collection[str]) -> str | None:
    """The best that no other seeker is taking. With None, the caller should open one."""
    if duel_id := _claim_best(player, but):
        return duel_id
    _pair_off(player)
    return _claim_best(player, but)


def _claim_best(player: Player, but: Collection[str]) -> str | None:
    """Not by the duel's own lock, which its first player holds at every action."""
    whose = "by_marked_bot" if player.is_marked_bot else "NOT by_marked_bot"  # each has an index
    rows = sql.execute(_QUICK_TABLES.format(whose=whose, most=QUICK_TABLES_TRIED + len(but)))
    return lock_first_free([id for (id,) in rows if id not in but])


def _pair_off(player: Player) -> None:
    """Of each two who find no table at the same moment, one waits for the table that the other opens."""
    pairs = (f"quick pair {number} {player.is_marked_bot}" for number in range(PAIRS_AT_ONCE))
    place = lock_first_free([name for pair in pairs for name in (pair, pair + _PARTNER)])
    if place and place.endswith(_PARTNER):
        lock_name(place.removesuffix(_PARTNER))
