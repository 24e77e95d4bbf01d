"""Everything that can be asked of a tournament."""

from datetime import datetime

from msgspec import Struct

from duels.rules.events import Note, PlayerId
from duels.rules.settings import Rules
from duels.rules.span import Span
from tournaments.rules.definition import Definition
from tournaments.rules.events import Pair


class Command(Struct, frozen=True):
    pass


class Enter(Command, frozen=True):
    """`ratings` and `knows_code` are for the conditions of entry, which staff need not meet."""

    players: tuple[PlayerId, ...]
    by: PlayerId | None = None
    by_staff: bool = False
    seeds: dict[PlayerId, int] = {}
    groups: dict[PlayerId, int] = {}
    ratings: dict[PlayerId, int] = {}
    knows_code: bool = False


class CarryOver(Command, frozen=True):
    """The players of an earlier run, best first. Without tiers there is one division."""

    source: str | None
    divisions: tuple[tuple[PlayerId, ...], ...]
    waiting: tuple[PlayerId, ...] = ()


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


class Draw(Struct, frozen=True):
    """What the order of the field follows from: the committed seed, and `FieldRatingsRead`'s ratings."""

    seed: bytes
    ratings: dict[PlayerId, int] = {}


class Start(Command, frozen=True):
    """`order` is the field as the definition's seeding ranks it, before any given seeds."""

    order: tuple[PlayerId, ...]
    by: PlayerId | None = None
    draw: Draw | None = None


class StartOnTime(Command, frozen=True):
    order: tuple[PlayerId, ...]
    fell_in_outage: bool = False
    draw: Draw | None = None


class GiveBack(Command, frozen=True):
    """The time that check-in lost in these gaps, unless it was given already."""

    gaps: tuple[Span, ...]


class Answer(Struct, frozen=True):
    """An arena's duel whose second seat was taken."""

    duel: str
    players: tuple[PlayerId, PlayerId]


class AddAnswers(Command, frozen=True):
    answers: tuple[Answer, ...]


class EndArena(Command, frozen=True):
    """If its time is up and none of these gaps covers that moment."""

    gaps: tuple[Span, ...] = ()


class ClearArena(Command, frozen=True):
    pass


class DuelReport(Struct, frozen=True):
    """How an open duel ended. `scores` is None if it was voided, and `missed` is a no-show's window."""

    duel: str
    scores: tuple[int | None, int | None] | None
    missed: Span | None = None
    hit_by_outage: bool = False
    closes_at: datetime | None = None  # its own, which a gap or an operator may have moved
    version: int = 0  # of the duel's ledger
    hash: str = ""


class Record(Command, frozen=True):
    reports: tuple[DuelReport, ...]


class OpenDuels(Command, frozen=True):
    """Open as many as are due and there are new ids for."""

    ids: tuple[str, ...]
    site: Rules = Rules()
    most_matches: int | None = None


class PairRound(Command, frozen=True):
    """`preferred` is taken if it is as good as the pairing that the format finds."""

    preferred: tuple[Pair, ...] = ()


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
