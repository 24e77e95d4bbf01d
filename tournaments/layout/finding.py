"""Finding a player in a tournament."""

from duels.players import names
from tournaments.shapes import Full


def player_named(full: Full, name: str) -> str:
    """The entrant with this name, however it was typed, or nothing."""
    key = names.key(name.strip())
    return next((entry.player for entry in full.entries if names.key(entry.player) == key), "") if key else ""
