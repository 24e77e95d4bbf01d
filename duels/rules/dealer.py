"""Carrying out a move: stakes are taken, cards dealt, and the hand played out and settled."""

from collections.abc import Sequence
from datetime import datetime

from duels.rules import events as e
from duels.rules import legality, settlement
from duels.rules.card import TWENTY_ONE, rank, total
from duels.rules.draft import Draft
from duels.rules.game import Game, Move, evolve
from duels.rules.hand import Hand
from duels.rules.play import Play
from duels.rules.settings import MIN_BET, Rules
from duels.rules.shoe import DEALER_LANE, Deal, box_lane, split_lane


def decide(game: Game, move: Move, now: datetime, rules: Rules, deal: Deal) -> list[e.GameEvent]:
    legality.check(game, move, rules)
    dealer = _Dealer(game, deal)
    dealer.emit(e.ActionTaken(game.player, game.step, move.action, move.bets))
    if move.action == "leave":
        return dealer.events + ending(dealer.state, "left", now, rules)
    dealer.carry_out(move)
    if dealer.hand.is_settled and (end := _natural_end(dealer.state, rules)):
        return dealer.events + ending(dealer.state, end, now, rules)
    return dealer.events


def run_out(game: Game, now: datetime, rules: Rules) -> list[e.GameEvent]:
    """End an overdue game by whichever clock ran out first."""
    if game.away and game.away.until < game.clock.until:
        return [e.ClockRanOut(game.player, game.away), *ending(game, "left", now, rules)]
    return [e.ClockRanOut(game.player, game.clock), *ending(game, "timeout", now, rules)]


def ending(game: Game, end: e.End, now: datetime, rules: Rules) -> list[e.GameEvent]:
    unplayed = rules.hands - game.hands_settled
    ended = e.GameEnded(game.player, end, score(game, rules), now)
    return [e.PenaltyApplied(game.player, unplayed, unplayed * rules.penalty), ended] if unplayed else [ended]


def score(game: Game, rules: Rules) -> int:
    """The points, less the penalty for each hand that is not settled."""
    return game.points - rules.penalty * (rules.hands - game.hands_settled)


def _natural_end(game: Game, rules: Rules) -> e.End | None:
    if len(game.hands) == rules.hands:
        return "completed"
    return "broke" if game.points < MIN_BET else None


class _Dealer(Draft[Game, e.GameEvent]):
    def __init__(self, game: Game, deal: Deal) -> None:
        super().__init__(game, evolve)
        self._deal = deal

    @property
    def hand(self) -> Hand:
        return self.state.hands[-1]

    @property
    def here(self) -> tuple[e.PlayerId, int]:
        """The player and the hand's number, which every event of a hand begins with."""
        return self.state.player, len(self.state.hands)

    def carry_out(self, move: Move) -> None:
        match move.action:
            case "deal":
                self.deal(move.bets or ())
            case "insure":
                self.insure()
            case "decline":
                self.emit(e.InsuranceAnswered(*self.here, taken=False))
            case "hit":
                self.draw(self.state.active_play.lane)
            case "stand":
                self.emit(e.PlayEnded(*self.here, self.state.active_play.lane))
            case "double":
                self.double(self.state.active_play)
            case "split":
                self.split(self.state.active_play)
        if not self.hand.insurance_offered:
            self.end_plays_at_21_or_over()
            if self.hand.active is None:
                self.play_out()
                self.settle()

    def draw(self, lane: int) -> None:
        index = len(self.hand.dealer) if lane == DEALER_LANE else self.hand.play_in(lane).drawn
        player, hand = self.here
        self.emit(e.CardDealt(player, hand, lane, self._deal.card(hand, lane, index)))

    def deal(self, bets: Sequence[int]) -> None:
        self.emit(e.HandStarted(self.state.player, len(self.state.hands) + 1))
        boxes = [(box, bet) for box, bet in enumerate(bets, start=1) if bet]
        for nth, (box, bet) in enumerate(boxes, start=1):
            self.emit(e.BetPlaced(*self.here, box, box_lane(nth), bet, "bet"))
        for play in self.hand.plays:
            self.draw(play.lane)
            self.draw(play.lane)
        self.draw(DEALER_LANE)
        if rank(self.hand.dealer[0]) == "A" and settlement.insurable(self.hand.plays, self.state.points):
            self.emit(e.InsuranceOffered(*self.here))

    def insure(self) -> None:
        self.emit(e.InsuranceAnswered(*self.here, taken=True))
        for play in settlement.insurable(self.hand.plays, self.state.points):
            cost = settlement.insurance_cost(play.stake)
            self.emit(e.BetPlaced(*self.here, play.box, play.lane, cost, "insurance"))

    def double(self, play: Play) -> None:
        self.emit(e.BetPlaced(*self.here, play.box, play.lane, play.stake, "double"))
        self.draw(play.lane)
        self.emit(e.PlayEnded(*self.here, play.lane))

    def split(self, play: Play) -> None:
        new_lane = split_lane(play.lane)
        self.emit(e.PlaySplit(*self.here, play.lane, new_lane))
        self.emit(e.BetPlaced(*self.here, play.box, new_lane, play.stake, "split"))
        self.draw(play.lane)
        self.draw(new_lane)

    def end_plays_at_21_or_over(self) -> None:
        for play in self.hand.plays:
            if not play.ended and total(play.cards) >= TWENTY_ONE:
                self.emit(e.PlayEnded(*self.here, play.lane))

    def play_out(self) -> None:
        # Even when every play is bust, so that both players see the same dealer's hand.
        while settlement.dealer_must_draw(self.hand.dealer):
            self.draw(DEALER_LANE)

    def settle(self) -> None:
        hand = self.hand
        for play in hand.plays:
            outcome = settlement.outcome(play, hand.dealer)
            returned = settlement.returned(play.stake, outcome)
            self.emit(e.PlaySettled(*self.here, play.box, play.lane, outcome, returned))
        for box, cost in enumerate(hand.insurance, start=1):
            if cost:
                returned = settlement.insurance_returned(cost, hand.dealer)
                self.emit(e.InsuranceSettled(*self.here, box, returned))
        self.emit(e.HandSettled(*self.here, self.state.points))
