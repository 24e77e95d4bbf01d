"""How the dealer's hand ends, exactly, for many different shoes at once.

Here a card is its value less one: 0 is an ace, and 9 is any ten. A set of cards is ten counts.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import RANKS, TWENTY_ONE, is_two_card_21, total
from duels.rules.settlement import DEALER_STANDS_ON, dealer_must_draw
from duels.rules.shoe import SHOE_SIZE

Counts = tuple[int, ...]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
VALUES = 10
TOTALS = range(DEALER_STANDS_ON, TWENTY_ONE + 1)
BUST, BLACKJACK = len(TOTALS), len(TOTALS) + 1  # the endings after those totals
_MOST_DRAWN = 12
_SHOES_AT_A_TIME = 32  # few enough for the product to stay in the processor's cache
_NEVER = -1e9  # the logarithm of no chance at all
_LEFT = np.arange(SHOE_SIZE + 1)[:, None] - np.arange(_MOST_DRAWN)
# At [n, k], the logarithm of n (n - 1) ... (n - k + 1).
_LOG_FALLING = np.pad(np.where(_LEFT > 0, np.log(_LEFT.clip(1)), _NEVER).cumsum(axis=1), ((0, 0), (1, 0)))


class _Draws(NamedTuple):
    """Each set of cards that the dealer can draw to one upcard."""

    factors: tuple[Ints, ...]  # each (value, count) in any draw, as two arrays. Value 10 is the draw's size
    picks: Floats  # factors by draws: 1 where a draw has that many of a value, and -1 at its size
    orders: Floats  # draws by endings: how many orders of its cards the dealer would really draw


def cards_of(counts: Counts) -> list[str]:
    return [RANKS[value] for value, count in enumerate(counts) for _ in range(count)]


def plus(counts: Counts, value: int) -> Counts:
    return (*counts[:value], counts[value] + 1, *counts[value + 1 :])


@cache
def _draws(upcard: int) -> _Draws:
    ended: Counter[tuple[Counts, int]] = Counter()
    drawing = Counter({(0,) * VALUES: 1})
    while drawing:
        before, drawing = drawing, Counter()
        for drawn, orders in before.items():
            for more in (plus(drawn, value) for value in range(VALUES)):
                cards = [RANKS[upcard], *cards_of(more)]
                if dealer_must_draw(cards):
                    drawing[more] += orders
                else:
                    ending = BLACKJACK if is_two_card_21(cards) else min(total(cards) - TOTALS[0], BUST)
                    ended[more, ending] += orders
    picks, endings = (
        np.zeros((len(ended), VALUES + 1, _MOST_DRAWN + 1)),
        np.zeros((len(ended), BLACKJACK + 1)),
    )
    for row, ((drawn, ending), orders) in enumerate(ended.items()):
        picks[row, range(VALUES + 1), [*drawn, sum(drawn)]] = 1
        endings[row, ending] = orders
    picks[:, :, 0] = 0  # none of a card is a factor of 1
    picks[:, VALUES] *= -1
    factors = np.nonzero(np.abs(picks).sum(axis=0))
    return _Draws(factors, picks[:, factors[0], factors[1]].T.copy(), endings)


def endings(upcard: int, shoes: Floats) -> Floats:
    """For each shoe (a row of ten counts), the chances of 17 to 21, of a bust and of a Blackjack.

    Every order of a draw has the same chance: a product of falling factorials, over that of the shoe's size.
    As logarithms, that is one matrix product for all draws and all shoes.
    """
    draws = _draws(upcard)
    values, counts = draws.factors
    picked = _LOG_FALLING[np.column_stack([shoes, shoes.sum(axis=1)]).astype(int)[:, values], counts]
    blocks = np.split(picked, range(_SHOES_AT_A_TIME, len(picked), _SHOES_AT_A_TIME))
    return np.concatenate([np.exp(block @ draws.picks) @ draws.orders for block in blocks])
