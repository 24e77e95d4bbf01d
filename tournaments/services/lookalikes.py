"""Noticing that a real name may be an entrant's, although its contact, and so its account, is another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from duels.players import names
from duels.players.models import Origin, Player
from duels.players.queries import among
from tournaments.imports.rosters import Row
from tournaments.models import Entrant

_STEM_LENGTH = names.MAX_LENGTH - len("_99")  # a number takes the place of a long name's end


class Lookalike(NamedTuple):
    """An entrant whose account was made from a real name, and is no row's."""

    username: str
    status: str

    @property
    def has_left(self) -> bool:
        return self.status not in ("entered", "waiting")


def find(rows: Sequence[Row], found: Sequence[Player | None], tournament_id: str) -> dict[int, Lookalike]:
    """By row number, for the real names that are new to the tournament. `found` has each row's account."""
    if not any(row.origin for row in rows):
        return {}
    named = Entrant.objects.filter(tournament=tournament_id, player__in=Origin.objects.values("player"))
    statuses = dict(named.values_list("player_id", "status"))
    unclaimed = statuses.keys() - {player.pk for player in found if player}
    if not unclaimed:
        return {}
    usernames = Player.objects.filter(pk__in=among(unclaimed)).values_list("pk", "username")
    others = [Lookalike(username, statuses[id]) for id, username in usernames]
    by_stem = {
        _stem(name): other
        for other in sorted(others, key=lambda other: (other.has_left, other))  # so a leaver prevails
        for name in (other.username, re.sub(r"_[0-9]+$", "", other.username))
    }
    return {
        row.number: other
        for row, player in zip(rows, found, strict=True)
        if row.origin and not (player and player.pk in statuses)
        if (other := by_stem.get(_stem(row.username)))
    }


def _stem(username: str) -> str:
    return names.key(username[:_STEM_LENGTH])
