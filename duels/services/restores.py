"""What becomes of the duels that were in flight when a backup was taken."""

from datetime import datetime, timedelta

from duels.projections import DUELS
from duels.rules import commands
from duels.rules.events import Note
from duels.services import seeds
from duels.services.writer import LockedDuel
from ledger import store
from ledger.models import Stream


def void_duels_in_flight(*, taken_at: datetime, reason: str) -> list[str]:
    """They may have ended since the backup, which published their seeds."""
    sealed = Stream.objects.filter(kind=DUELS.name, sealed=True).order_by("id")
    duels = list(sealed.values_list("id", flat=True))
    for duel_id in duels:
        head = store.lock(DUELS, duel_id)
        # Dated before any deadline. After one, the rules would first end the duel against someone.
        due_at = head.state.due_at
        at = min(taken_at, due_at - timedelta.resolution) if due_at else taken_at
        LockedDuel(head, at, seeds.of(head.state)).run(commands.Void(Note(reason)))
    return duels
