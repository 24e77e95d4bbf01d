"""Whether a player's bets know the cards to come.

The test is a gambler who sees each bet before its cards, and wagers at fair odds that a big bet will win and
a small one not. Against an honest player that is a fair game, whatever their style. So the chance that the
gambler's wealth ever grows n-fold is at most 1 in n (Ville's inequality). A new gambler starts at each game,
so that an honest past is no cover, and each adds at most 1 in `ODDS` to the chance of a false alarm.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from duels.rules import settlement
from duels.rules.card import VALUES, Card, is_soft, rank, total
from duels.rules.game import Game
from duels.rules.play import Play
from duels.rules.settings import Rules
from duels.rules.shoe import DEALER_LANE, Deal, box_lane

ODDS = 1_000_000
# Exact, for any box under `must_hit`. Each hand has a fresh shoe, and no setting of a duel changes that.
WIN_CHANCE = 0.433441149854


class Box(NamedTuple):
    share: float  # the bet, as a share of the largest that the duel allows
    wins: bool  # under `must_hit`, whatever the player made of its cards


Hand = tuple[Box, ...]
Weights = tuple[float, ...]  # for each guess, the logarithm of what the gambler's wealth is multiplied by


class Guess(NamedTuple):
    """At how a cheat bets: the share above which a bet is big, and how much of the wealth to wager."""

    big_above: float
    on_big: float
    on_small: float


# For one who always cheats, one who stops once ahead, and one who cheats now and then.
_WAGERS = ((0.8, 0.7), (0.95, 0.15), (0.4, 0.3))
GUESSES = tuple(Guess(0.5**halvings, *wagers) for halvings in range(1, 8) for wagers in _WAGERS)
_ENOUGH = math.log(ODDS * len(GUESSES))  # the wealth is shared out among the guesses


class Run(NamedTuple):
    """Games in a row in which one guess gained `weight`."""

    weight: float
    guess: Guess
    games: slice


def must_hit(cards: Sequence[Card], upcard: Card) -> bool:
    """The fixed strategy: basic strategy, without doubles or splits."""
    held, dealer = total(cards), VALUES[rank(upcard)]
    if is_soft(cards):
        return held < (18 if 2 <= dealer <= 8 else 19)
    return held < (12 if 4 <= dealer <= 6 else 13 if 2 <= dealer <= 3 else 17)


def hands_of(game: Game, rules: Rules, deal: Deal) -> tuple[Hand, ...]:
    """Every hand that was bet on. To leave out one that was cut short would favour those who walk away."""
    largest = min(rules.max_bet, rules.starting_points)
    placed = [filter(None, move.bets or ()) for move in game.moves if move.action == "deal"]
    return tuple(
        tuple(Box(bet / largest, wins(deal, hand, box_lane(nth))) for nth, bet in enumerate(bets, start=1))
        for hand, bets in enumerate(placed, start=1)
    )


def wins(deal: Deal, hand: int, lane: int) -> bool:
    dealer = [deal.card(hand, DEALER_LANE, 0)]
    cards = [deal.card(hand, lane, 0), deal.card(hand, lane, 1)]
    while must_hit(cards, dealer[0]):
        cards.append(deal.card(hand, lane, len(cards)))
    while settlement.dealer_must_draw(dealer):
        dealer.append(deal.card(hand, DEALER_LANE, len(dealer)))
    play = Play(box=1, lane=lane, stake=0, cards=tuple(cards))
    return settlement.outcome(play, dealer) in ("win", "blackjack")


def weigh(hands: Sequence[Hand]) -> Weights:
    """Of one game, with at least one hand."""
    return tuple(map(sum, zip(*map(_weigh_hand, hands), strict=True)))


@lru_cache(maxsize=2_000)
def _weigh_hand(hand: Hand) -> Weights:
    # Boxes share a dealer, so to multiply their wagers would be unfair. An average is fair regardless.
    staked = sum(box.share for box in hand)
    return tuple(math.log(sum(box.share * _payout(box, guess) for box in hand) / staked) for guess in GUESSES)


def _payout(box: Box, guess: Guess) -> float:
    """At fair odds, so its mean is 1."""
    if box.share > guess.big_above:
        return 1 - guess.on_big + (guess.on_big / WIN_CHANCE if box.wins else 0)
    return 1 - guess.on_small + (0 if box.wins else guess.on_small / (1 - WIN_CHANCE))


def telling_run(games: Sequence[Weights]) -> Run | None:
    """The run that is hardest to put down to luck, if it is hard enough."""
    best, most = None, _ENOUGH
    for guess, weights in zip(GUESSES, zip(*games, strict=True), strict=False):
        gained, start = 0.0, 0
        for index, weight in enumerate(weights):
            gained += weight
            if gained <= 0:
                gained, start = 0.0, index + 1
            elif gained > most:
                best, most = Run(gained, guess, slice(start, index + 1)), gained
    return best
