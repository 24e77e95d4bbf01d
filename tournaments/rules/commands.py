"""Everything that can be asked of a tournament."""

from msgspec import Struct

from duels.rules.events import Note, PlayerId
from duels.rules.span import Span


class Command(Struct, frozen=True):
    pass


class Enter(Command, frozen=True):
    players: tuple[PlayerId, ...]
    by: PlayerId | None = None
    by_staff: bool = False


class Withdraw(Command, frozen=True):
    player: PlayerId
    note: Note


class Start(Command, frozen=True):
    """`order` is the field as the definition's seeding ranks it, before any given seeds."""

    order: tuple[PlayerId, ...]
    by: PlayerId | None = None


class StartOnTime(Command, frozen=True):
    order: tuple[PlayerId, ...]
    fell_in_outage: bool = False


class DuelReport(Struct, frozen=True):
    """How an open duel ended. `scores` is None if it was voided, and `missed` is a no-show's window."""

    duel: str
    scores: tuple[int | None, int | None] | None
    missed: Span | None = None
    hit_by_outage: bool = False


class Record(Command, frozen=True):
    reports: tuple[DuelReport, ...]


class OpenDuels(Command, frozen=True):
    """Open as many as are due and there are new ids for."""

    ids: tuple[str, ...]
