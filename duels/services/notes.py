"""Who decided something, and why."""

from django.db.models import Q
from msgspec.structs import replace

from duels.players import mentions
from duels.players.models import Player, id_of
from duels.rules.events import Note
from duels.rules.refusals import Invalid

MAX_REASON_LENGTH = 500


def note(reason: str, by: Player | None, *, required: bool = True) -> Note:
    """It goes into the ledger, where it is public for ever. `by` is None for the command line."""
    text = " ".join(reason.split())
    if required and not text:
        raise Invalid({"reason": "Say why. The reason is kept in the ledger."})
    if len(text) > MAX_REASON_LENGTH or not text.isprintable():
        raise Invalid({"reason": f"Must be plain text of at most {MAX_REASON_LENGTH} characters."})
    return Note(text, id_of(by))


def concerning(given: Note, players: Q) -> Note:
    """With these players' ids in place of their names."""
    return replace(given, reason=mentions.by_id(given.reason, players)) if given.reason else given
