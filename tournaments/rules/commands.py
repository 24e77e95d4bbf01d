"""Everything that can be asked of a tournament."""

from msgspec import Struct

from duels.rules.events import Note, PlayerId
from duels.rules.span import Span
from tournaments.rules.definition import Definition


class Command(Struct, frozen=True):
    pass


class Enter(Command, frozen=True):
    players: tuple[PlayerId, ...]
    by: PlayerId | None = None
    by_staff: bool = False
    seeds: dict[PlayerId, int] = {}


class CheckIn(Command, frozen=True):
    player: PlayerId
    by: PlayerId | None = None
    by_staff: bool = False


class Reseed(Command, frozen=True):
    players: tuple[PlayerId, ...]
    note: Note


class Disqualify(Command, frozen=True):
    player: PlayerId
    note: Note


class Withdraw(Command, frozen=True):
    player: PlayerId
    note: Note


class Reinstate(Command, frozen=True):
    """With `cascade`, later play that depends on the player's having left is voided."""

    player: PlayerId
    note: Note
    cascade: bool = False


class Start(Command, frozen=True):
    """`order` is the field as the definition's seeding ranks it, before any given seeds."""

    order: tuple[PlayerId, ...]
    by: PlayerId | None = None


class StartOnTime(Command, frozen=True):
    order: tuple[PlayerId, ...]
    fell_in_outage: bool = False


class GiveBack(Command, frozen=True):
    """The time that check-in lost in these gaps, unless it was given already."""

    gaps: tuple[Span, ...]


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


class PairRound(Command, frozen=True):
    pass


class VoidLeftovers(Command, frozen=True):
    """Void the next few open duels of a cancelled tournament."""


class Edit(Command, frozen=True):
    definition: Definition
    note: Note


class Pause(Command, frozen=True):
    note: Note


class Resume(Command, frozen=True):
    note: Note


class Cancel(Command, frozen=True):
    note: Note


class Rule(Command, frozen=True):
    """No winner means a draw. With `cascade`, later play that depends on the match is voided."""

    match: str
    winner: PlayerId | None
    note: Note
    cascade: bool = False


class Void(Command, frozen=True):
    duels: tuple[str, ...]
    note: Note
    cascade: bool = False


class DeclareOutage(Command, frozen=True):
    outage: Span
    duels: tuple[str, ...]
    note: Note
    cascade: bool = False
