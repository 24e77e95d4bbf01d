"""A game: one player's points, hands and clock."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from duels.rules import events as e
from duels.rules.hand import Hand
from duels.rules.hand import evolve as evolve_hand
from duels.rules.play import Play
from duels.rules.span import Span

Phase = Literal["betting", "insurance", "playing", "finished"]


class Move(Struct, frozen=True, omit_defaults=True):
    action: e.Action
    bets: tuple[int, ...] | None = None


class Game(Struct, frozen=True, omit_defaults=True):
    player: e.PlayerId
    clock: Span
    points: int
    moves: tuple[Move, ...] = ()
    hands: tuple[Hand, ...] = ()
    away: Span | None = None
    ran_out: Span | None = None
    penalty: int = 0
    end: e.End | None = None
    ended_at: datetime | None = None
    score: int | None = None

    @property
    def step(self) -> int:
        return len(self.moves)

    @property
    def phase(self) -> Phase:
        if self.end:
            return "finished"
        if not self.hands or self.hands[-1].is_settled:
            return "betting"
        return "insurance" if self.hands[-1].insurance_offered else "playing"

    @property
    def active_play(self) -> Play:
        hand = self.hands[-1]
        assert hand.active is not None
        return hand.plays[hand.active]

    @property
    def hands_settled(self) -> int:
        return sum(hand.is_settled for hand in self.hands)

    @property
    def due_at(self) -> datetime:
        """When the game ends unless its player ends it first."""
        return min(self.clock.until, self.away.until) if self.away else self.clock.until


def evolve(game: Game, event: e.GameEvent) -> Game:
    match event:
        case e.HandEvent():
            hands = (*game.hands[:-1], evolve_hand(game.hands[-1], event))
            return replace(game, hands=hands, points=game.points + _points_moved(event))
        case e.ActionTaken():
            return replace(game, moves=(*game.moves, Move(event.action, event.bets)), away=None)
        case e.HandStarted():
            return replace(game, hands=(*game.hands, Hand()))
        case e.WindowClosed():
            return replace(game, away=event.grace)
        case e.PlayerReturned():
            return replace(game, away=None)
        case e.GameExtended():
            return replace(game, clock=event.clock, away=None)
        case e.ClockRanOut():
            return replace(game, ran_out=event.clock)
        case e.PenaltyApplied():
            return replace(game, penalty=event.amount)
        case e.GameEnded():
            return replace(game, end=event.end, score=event.score, ended_at=event.ended_at, away=None)
    raise TypeError(f"{event!r} is not an event of a game.")


def _points_moved(event: e.HandEvent) -> int:
    if isinstance(event, e.BetPlaced):
        return -event.amount
    if isinstance(event, (e.PlaySettled, e.InsuranceSettled)):
        return event.returned
    return 0
