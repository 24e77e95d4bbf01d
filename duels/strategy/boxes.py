"""What the three boxes of a hand bring when their cards are played at best, whatever is bet on them."""

from datetime import UTC, datetime
from functools import reduce
from typing import NamedTuple

from duels.rules import dealer
from duels.rules.game import Game, Move, evolve
from duels.rules.hand import Hand
from duels.rules.settings import BOXES, MIN_BET, Rules
from duels.rules.shoe import Deal
from duels.rules.span import Span
from duels.strategy.advice import best_action

_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)


class Results(NamedTuple):
    """For each box, in points for the minimum bet."""

    gain: list[int]
    staked: list[int]  # with its doubles and splits
    plain_gain: list[int]  # for a player who has no points left for those


def results(deal: Deal, hand: int) -> Results:
    rich = _played(deal, hand, points=100 * MIN_BET)
    staked = [sum(play.stake for play in rich.plays if play.box == box) for box in range(1, BOXES + 1)]
    poor = _played(deal, hand, points=BOXES * MIN_BET) if max(staked) > MIN_BET else rich
    return Results(gains(rich), staked, gains(poor))


def gains(hand: Hand) -> list[int]:
    """Of a hand that is settled, without its insurance."""
    return [
        sum((play.returned or 0) - play.stake for play in hand.plays if play.box == box)
        for box in range(1, BOXES + 1)
    ]


def _played(deal: Deal, hand: int, points: int) -> Hand:
    game = Game(0, Span(_ANY_TIME, _ANY_TIME), points, hands=(Hand(points_after=points),) * (hand - 1))
    move = Move("deal", (MIN_BET,) * BOXES)
    while True:
        game = reduce(evolve, dealer.decide(game, move, _ANY_TIME, Rules(), deal), game)
        if game.hands[-1].is_settled:
            return game.hands[-1]
        move = Move("decline" if game.phase == "insurance" else best_action(game, sees_other_plays=False))
