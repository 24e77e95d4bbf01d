"""A duel under the default rules as a game of bets alone, played on many deals at once.

Both players get the same cards and play them at best, so a hand is just its `boxes.Results`. In every array
the last axis has one item for each deal.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duels.rules.settings import BOXES, MIN_BET, Rules
from duels.strategy.boxes import Results

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

RULES = Rules()
MOST_POINTS = 30_000  # that tables tell apart
MOODS = 35
BLUR = 125  # the most by which a mix moves each box's bet, so that no score is worth beating by a chip
_ORDERS = np.array(list(permutations(range(BOXES)))).T


class Deals:
    """`kinds` has hands' results as [part, box, kind], and `rows` the kind of each hand of each deal."""

    def __init__(self, kinds: Floats, rows: Ints) -> None:
        self.kinds, self.rows, self.size = kinds, rows, rows.shape[1]

    @cached_property
    def moods(self) -> list[Ints]:
        """Before each hand."""
        leads = np.sign(self.kinds[0]).sum(axis=0).astype(np.intp)[self.rows]
        return [mood_after(leads[:hand]) for hand in range(RULES.hands)]

    @cached_property
    def _results(self) -> list[Floats]:
        """Of each hand. `take` gives arrays that are quicker to sum than indexing does."""
        return [self.kinds.take(rows, axis=-1) for rows in self.rows]

    def start(self) -> Floats:
        return np.full(self.size, RULES.starting_points, np.float32)

    def after(self, hand: int, points: Floats, bets: Floats) -> Floats:
        """Bets that are too big are scaled down. Whoever is broke pays the penalty instead."""
        gain, staked, plain_gain = self._results[hand]
        bets = bets * np.minimum(1, points / bets.sum(axis=0))
        can_afford = (bets * staked).sum(axis=0) <= points
        won = (bets * np.where(can_afford, gain, plain_gain)).sum(axis=0)
        return np.where(points < MIN_BET, points - RULES.penalty, points + won)


def as_kinds(results: Sequence[Results] | NDArray[np.int8]) -> Floats:
    return np.ascontiguousarray(np.moveaxis(np.array(results, np.float32), 0, -1) / MIN_BET)


def mood_after(leads: Ints) -> Ints:
    """How the cards have run, from each earlier hand's boxes won less boxes lost.

    It is all that a player knows of the opponent's points. The last hand is kept exactly, and the others in
    five grades.

    >>> mood_after(np.array([[-3, 0, 3], [-3, 0, 3]]))
    array([ 1, 17, 33])
    """
    last, earlier = leads[-1:].sum(axis=0), leads[:-1].sum(axis=0)
    mood: Ints = 5 * (last + BOXES) + np.rint(earlier / 2.5).clip(-2, 2).astype(np.intp) + 2
    return mood


def band_of(points: Floats, width: int) -> Ints:
    return (points.clip(0, MOST_POINTS) / width + 0.5).astype(np.intp)


class Plan(NamedTuple):
    """A way to bet. `table[hand, mood, band]` is a column of `bets`, and a band is `width` points wide."""

    table: NDArray[np.uint8]
    bets: Floats
    width: int

    def bets_at(self, hand: int, moods: Ints, points: Floats) -> Floats:
        chosen: NDArray[np.uint8] = self.table[hand, moods, band_of(points, self.width)]
        return self.bets.take(chosen, axis=1)

    def scores(self, deals: Deals, points: Floats, first_hand: int = 0) -> Floats:
        for hand in range(first_hand, RULES.hands):
            points = deals.after(hand, points, self.bets_at(hand, deals.moods[hand], points))
        return points


class Mix(NamedTuple):
    """Like a plan, but `table[hand, mood, band]` has many slots with a bet in each, and one is drawn."""

    table: NDArray[np.uint8]
    bets: Floats
    width: int

    def bets_at(self, hand: int, moods: Ints, points: Floats, rng: np.random.Generator) -> Floats:
        """Blurred, and on the boxes in any order, so that nobody can know which box to match."""
        slots = rng.integers(self.table.shape[-1], size=len(points))
        bets = self.bets.take(self.table[hand, moods, band_of(points, self.width), slots], axis=1)
        bets = (bets + BLUR * (2 * rng.random(bets.shape, np.float32) - 1)).clip(MIN_BET, RULES.max_bet)
        orders = _ORDERS[:, rng.integers(_ORDERS.shape[1], size=len(points))]
        return np.take_along_axis(bets, orders, axis=0)

    def course(self, deals: Deals, rng: np.random.Generator) -> list[Floats]:
        """The points before each hand, and last the score."""
        course = [deals.start()]
        for hand, moods in enumerate(deals.moods):
            course.append(deals.after(hand, course[-1], self.bets_at(hand, moods, course[-1], rng)))
        return course
