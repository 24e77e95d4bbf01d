"""A hand: one round of bets, cards and settlement."""

from msgspec import Struct
from msgspec.structs import replace

from duels.rules import events as e
from duels.rules.card import Card
from duels.rules.play import Play
from duels.rules.settings import BOXES
from duels.rules.shoe import DEALER_LANE


class Hand(Struct, frozen=True, omit_defaults=True):
    dealer: tuple[Card, ...] = ()
    plays: tuple[Play, ...] = ()
    insurance: tuple[int, ...] = (0,) * BOXES
    insurance_offered: bool = False
    points_after: int | None = None

    @property
    def is_settled(self) -> bool:
        return self.points_after is not None

    @property
    def active(self) -> int | None:
        """The index of the first play that has not ended."""
        for index, play in enumerate(self.plays):
            if not play.ended:
                return index
        return None

    def play_in(self, lane: int) -> Play:
        for play in self.plays:
            if play.lane == lane:
                return play
        raise LookupError(f"No play draws from lane {lane}.")


def evolve(hand: Hand, event: e.HandEvent) -> Hand:
    match event:
        case e.CardDealt() if event.lane == DEALER_LANE:
            return replace(hand, dealer=(*hand.dealer, event.card))
        case e.CardDealt():
            play = hand.play_in(event.lane)
            return _with(hand, replace(play, cards=(*play.cards, event.card), drawn=play.drawn + 1))
        case e.PlayEnded():
            return _with(hand, replace(hand.play_in(event.lane), ended=True))
        case e.PlaySettled():
            play = hand.play_in(event.lane)
            return _with(hand, replace(play, outcome=event.outcome, returned=event.returned))
        case e.BetPlaced():
            return _staked(hand, event)
        case e.HandSettled():
            return replace(hand, points_after=event.points)
        case e.PlaySplit():
            return _split(hand, event)
        case e.InsuranceOffered():
            return replace(hand, insurance_offered=True)
        case e.InsuranceAnswered():
            return replace(hand, insurance_offered=False)
    return hand


def _with(hand: Hand, changed: Play) -> Hand:
    return replace(hand, plays=tuple([changed if play.lane == changed.lane else play for play in hand.plays]))


def _staked(hand: Hand, bet: e.BetPlaced) -> Hand:
    if bet.kind == "bet":
        return replace(hand, plays=(*hand.plays, Play(bet.box, bet.lane, bet.amount)))
    if bet.kind == "insurance":
        costs = list(hand.insurance)
        costs[bet.box - 1] = bet.amount
        return replace(hand, insurance=tuple(costs))
    play = hand.play_in(bet.lane)
    return _with(hand, replace(play, stake=play.stake + bet.amount))


def _split(hand: Hand, split: e.PlaySplit) -> Hand:
    play = hand.play_in(split.lane)
    kept = replace(play, cards=play.cards[:1], was_split=True)
    moved = Play(play.box, split.new_lane, stake=0, cards=play.cards[1:], was_split=True)
    index = hand.plays.index(play)
    return replace(hand, plays=(*hand.plays[:index], kept, moved, *hand.plays[index + 1 :]))
