"""Entries past the last place wait, and move up in order."""

from itertools import islice

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import indexes, keyed
from tournaments.rules.desk import Desk
from tournaments.rules.state import Tournament


def is_on_it(t: Tournament, player: PlayerId) -> bool:
    entry = t.entries.get(player)
    return entry is not None and entry.status == "waiting"


def players(t: Tournament) -> list[PlayerId]:
    return list(keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "waiting"))


def move_up(desk: Desk, *, only_checked_in: bool = False) -> None:
    """Into every free place. Once the tournament has started, a place stays its player's."""
    t = desk.state
    free = t.definition.capacity - t.entered
    if t.status == "open" and t.waiting and free > 0:
        part = slice(None if only_checked_in else free)
        queue = keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "waiting", part=part)
        ready = (player for player, entry in queue.items() if entry.checked_in or not only_checked_in)
        desk.emit(*map(e.PlayerMovedUp, islice(ready, free)))
