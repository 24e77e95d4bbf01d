"""Everything that can be asked of a duel."""

from datetime import datetime

from msgspec import Struct

from duels.rules import ratings
from duels.rules.events import Note, PlayerId, Rating, RatingChange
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
    by_marked_bot: bool = False


class Command(Struct, frozen=True):
    """A command to a duel that is already open."""


class SetClosing(Command, frozen=True):
    """Only as the duel opens."""

    closing: Span
    in_arena: bool


class NoteMarkedBot(Command, frozen=True):
    """That one opened the duel. Only as it opens."""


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


class RatingCommand(Command, frozen=True):
    """One that `rater` decides."""


class ReadRatings(RatingCommand, frozen=True):
    ratings: tuple[Rating, ...]


class Assess(RatingCommand, frozen=True):
    """Rate the duel from the ratings just read, unless it is a repeat or was cut short by an outage."""

    meetings: int = 0
    in_outage: bool = False
    version: int = ratings.VERSION


class Rate(RatingCommand, frozen=True):
    """As release 0.1.0 rated a duel, with changes that no audit can recompute. The server uses `Assess`."""

    changes: tuple[RatingChange, ...]


class Unrate(RatingCommand, frozen=True):
    note: Note


class Refund(RatingCommand, frozen=True):
    """Whatever this player lost by the duel, unless it was given back already."""

    player: PlayerId
    note: Note
