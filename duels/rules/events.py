"""Everything that can happen in a duel. A class's name is its type in the ledger, so never rename one."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from duels.rules.card import Card
from duels.rules.settings import Rules
from duels.rules.span import Span

PlayerId = int
Action = Literal["deal", "insure", "decline", "hit", "stand", "double", "split", "leave"]
BetKind = Literal["bet", "double", "split", "insurance"]
Outcome = Literal["bust", "push", "blackjack", "lose", "win"]
End = Literal["completed", "broke", "timeout", "left", "voided"]


class Event(Struct, frozen=True):
    pass


class Note(Struct, frozen=True):
    """Who decided, and why. `by` is None for the command line and for the server itself."""

    reason: str
    by: PlayerId | None = None


# The table


class DuelOpened(Event, frozen=True):
    duel: str
    opened_at: datetime
    rules: Rules
    rules_version: int
    commitment: str
    players: tuple[PlayerId, ...]
    quick: bool
    rated: bool
    tournament: str | None


class OpenedByMarkedBot(Event, frozen=True):
    """Recorded in quick match and arenas, where the server gives the second seat."""


class PlayerInvited(Event, frozen=True):
    player: PlayerId
    until: datetime


class InvitationDeclined(Event, frozen=True):
    player: PlayerId


class InvitationLapsed(Event, frozen=True):
    player: PlayerId


class PlayerJoined(Event, frozen=True):
    player: PlayerId


class ClosingSet(Event, frozen=True):
    """No start window runs out before `closing.until`. It is fixed in the calendar by `closing.since`.

    In an arena it is the time for which the first game can be answered, and only the arena gives the seat.
    """

    closing: Span
    in_arena: bool


class ClosingMoved(Event, frozen=True):
    gap: Span
    closing: Span


class ArenaSeatGiven(Event, frozen=True):
    player: PlayerId
    given_at: datetime
    rated: bool


class StartWindowOpened(Event, frozen=True):
    window: Span


class StartWindowRenewed(Event, frozen=True):
    """It ran out while a player was busy in another tournament game."""

    window: Span


class StartWindowExtended(Event, frozen=True):
    window: Span
    seconds: int
    note: Note


class StartMissed(Event, frozen=True):
    player: PlayerId
    window: Span


class TimeGivenBack(Event, frozen=True):
    """Nobody could play in the gap. It holds each clock that was running then, as it runs from now on."""

    gap: Span
    window: Span | None
    clock: Span | None
    grace: Span | None
    invitation: Span | None


class CredentialsIssued(Event, frozen=True):
    """A password link or a token for this seat was made or used, so someone else may have signed in."""

    player: PlayerId
    by: PlayerId | None


class GameStarted(Event, frozen=True):
    player: PlayerId
    clock: Span
    points: int
    client_seed: str


# One player's game


class GameEvent(Event, frozen=True):
    player: PlayerId


class ActionTaken(GameEvent, frozen=True):
    step: int
    action: Action
    bets: tuple[int, ...] | None


class WindowClosed(GameEvent, frozen=True):
    grace: Span


class PlayerReturned(GameEvent, frozen=True):
    pass


class GameExtended(GameEvent, frozen=True):
    """It also ends the grace after a closed window."""

    clock: Span
    seconds: int
    note: Note


class ClockRanOut(GameEvent, frozen=True):
    """The game's own clock, or the grace after a closed window."""

    clock: Span


class HandStarted(GameEvent, frozen=True):
    hand: int


class PenaltyApplied(GameEvent, frozen=True):
    unplayed: int
    amount: int


class GameEnded(GameEvent, frozen=True):
    end: End
    score: int | None
    ended_at: datetime


# One hand of a game


class HandEvent(GameEvent, frozen=True):
    hand: int


class BetPlaced(HandEvent, frozen=True):
    box: int
    lane: int
    amount: int
    kind: BetKind


class PlaySplit(HandEvent, frozen=True):
    lane: int
    new_lane: int


class CardDealt(HandEvent, frozen=True):
    lane: int
    card: Card


class InsuranceOffered(HandEvent, frozen=True):
    pass


class InsuranceAnswered(HandEvent, frozen=True):
    taken: bool


class PlayEnded(HandEvent, frozen=True):
    lane: int


class PlaySettled(HandEvent, frozen=True):
    box: int
    lane: int
    outcome: Outcome
    returned: int


class InsuranceSettled(HandEvent, frozen=True):
    box: int
    returned: int


class HandSettled(HandEvent, frozen=True):
    points: int


# The end


class DuelFinished(Event, frozen=True):
    winner: PlayerId | None


class DuelCancelled(Event, frozen=True):
    """By its opener or, with `by` None, because nobody took the second seat in time."""

    by: PlayerId | None


class DuelVoided(Event, frozen=True):
    note: Note


class SeedRevealed(Event, frozen=True):
    server_seed: str
    ended_at: datetime


# Ratings


class Rating(Struct, frozen=True):
    """`mu` and `sigma` are the sums of the player's changes so far. `step` numbers their readings, from 1."""

    player: PlayerId
    step: int
    mu: int
    sigma: int


class RatingsRead(Event, frozen=True):
    """The players' ratings just before the duel is assessed, or its change is reversed or refunded."""

    ratings: tuple[Rating, ...]
    read_at: datetime


class RatingAssessed(Event, frozen=True):
    """`meetings` counts the pair's rated duels in quick match and arenas in the last 24 hours.

    It is 0 for any other duel. `duel_rated` follows, unless they are too many or an outage cut it short.
    """

    version: int
    meetings: int
    in_outage: bool


class RatingChange(Struct, frozen=True):
    """In thousandths of a rating point."""

    player: PlayerId
    mu: int
    sigma: int


class DuelRated(Event, frozen=True):
    changes: tuple[RatingChange, ...]


class RatingReversed(Event, frozen=True):
    """Holds the opposite of each change that the duel made."""

    changes: tuple[RatingChange, ...]
    note: Note


class RatingRefunded(Event, frozen=True):
    """Gives back what a player lost to someone who was banned. A later reversal leaves that part out."""

    changes: tuple[RatingChange, ...]
    note: Note
