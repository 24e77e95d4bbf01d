"""Finding a player in a tournament."""

from collections.abc import Sequence

from duels.players import names
from tournaments.layout.parts import MAX_LINES
from tournaments.shapes import Full, Standing


def player_named(full: Full, name: str) -> str:
    """The entrant with this name, however it was typed, or nothing."""
    key = names.key(name.strip())
    return next((entry.player for entry in full.entries if names.key(entry.player) == key), "") if key else ""


def shortened(table: Sequence[Standing], player: str = "") -> list[Standing]:
    return [line for index, line in enumerate(table) if index < MAX_LINES or line.player == player]
