"""Everything that can be asked of a duel."""

from datetime import datetime

from msgspec import Struct

from duels.rules.events import Note, PlayerId, RatingChange
from duels.rules.game import Move
from duels.rules.settings import Rules
from duels.rules.span import Span


class Open(Struct, frozen=True):
    duel: str
    rules: Rules
    players: tuple[PlayerId, ...]
    quick: bool = False
    rated: bool = False
    tournament: str | None = None
    closing: Span | None = None
    in_arena: bool = False


class Command(Struct, frozen=True):
    """A command to a duel that is already open."""


class SetClosing(Command, frozen=True):
    """Only as the duel opens."""

    closing: Span
    in_arena: bool


class GiveArenaSeat(Command, frozen=True):
    player: PlayerId
    may_be_rated: bool = True


class Invite(Command, frozen=True):
    player: PlayerId
    until: datetime


class Join(Command, frozen=True):
    player: PlayerId
    by_quick_match: bool = False


class Decline(Command, frozen=True):
    player: PlayerId


class Cancel(Command, frozen=True):
    player: PlayerId


class Start(Command, frozen=True):
    player: PlayerId
    client_seed: str = ""


class Act(Command, frozen=True):
    player: PlayerId
    move: Move
    step: int | None = None


class CloseWindow(Command, frozen=True):
    player: PlayerId
    until: datetime


class EndOverdue(Command, frozen=True):
    """`excused` says that a player who should have started was busy in another tournament game."""

    excused: bool = False


class GiveBack(Command, frozen=True):
    """The time that the running clocks lost in these gaps, unless it was given already."""

    gaps: tuple[Span, ...]


class FlagCredentials(Command, frozen=True):
    player: PlayerId
    by: PlayerId | None


class Extend(Command, frozen=True):
    """Whichever clock is running: a game's, or the start window."""

    seconds: int
    note: Note


class Void(Command, frozen=True):
    note: Note


class Rate(Command, frozen=True):
    changes: tuple[RatingChange, ...]


class Unrate(Command, frozen=True):
    note: Note
