"""The expected value of each choice, per point staked, computed from the cards that are still unseen."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import TWENTY_ONE, VALUES, Card, rank, total
from duels.rules.events import Action
from duels.rules.shoe import DECKS
from duels.strategy import dealer_odds
from duels.strategy.dealer_odds import Counts, Floats, cards_of, plus

_FULL_SHOE = np.array([4.0 * DECKS] * 9 + [16.0 * DECKS])
_NO_CARDS = (0,) * dealer_odds.VALUES


def values(cards: Sequence[Card], upcard: Card, others: Iterable[Card] = ()) -> Mapping[Action, float]:
    """Of standing, hitting (and playing on at best) and doubling. `others` are further cards in sight.

    >>> round(values(["TS", "2H"], "2D")["stand"], 4), round(values(["TS", "2H"], "2D")["hit"], 4)
    (-0.2958, -0.2519)
    """
    return _values(_counts(cards), _value(upcard), _counts([upcard, *others]))


def split_value(pair: Sequence[Card], upcard: Card, others: Iterable[Card] = ()) -> float:
    """Exact if each half is played without regard to what the other draws, and can afford to double."""
    return _split_value(_counts(pair[:1]), _value(upcard), _counts([upcard, pair[1], *others]))


def insurance_value(seen: Iterable[Card]) -> float:
    """Per point paid for it.

    >>> round(insurance_value(["AS", "9H", "9D"]), 4)
    -0.068
    """
    unseen = _FULL_SHOE - _counts(seen)
    return float(3 * unseen[-1] / unseen.sum() - 1)


def _value(card: Card) -> int:
    return VALUES[rank(card)] - 1


def _counts(cards: Iterable[Card]) -> Counts:
    counts = _NO_CARDS
    for card in cards:
        counts = plus(counts, _value(card))
    return counts


class _Plays(NamedTuple):
    """Every set of cards that a play can grow into without busting. The first is the play itself."""

    counts: Floats
    totals: NDArray[np.int64]
    after: NDArray[np.int64]  # plays by values: where that card leads, or -1 for a bust
    by_size: list[slice]


class _Solved(NamedTuple):
    chances: Floats  # plays by values: of drawing that card next
    stand: Floats
    hit: Floats
    double: Floats


@lru_cache(maxsize=512)
def _plays(start: Counts) -> _Plays:
    index, by_size, level = {start: 0}, [slice(0, 1)], [start]
    while level := list(dict.fromkeys(more for held in level for more in _grown(held) if more)):
        by_size.append(slice(len(index), len(index) + len(level)))
        index.update(zip(level, range(len(index), len(index) + len(level)), strict=True))
    after = [[index[more] if more else -1 for more in _grown(held)] for held in index]
    return _Plays(
        np.array(list(index), float), np.array([_total(held) for held in index]), np.array(after), by_size
    )


@cache
def _total(held: Counts) -> int:
    return total(cards_of(held))


@cache
def _grown(held: Counts) -> list[Counts | None]:
    bigger = [plus(held, value) for value in range(dealer_odds.VALUES)]
    return [more if _total(held) < TWENTY_ONE and _total(more) <= TWENTY_ONE else None for more in bigger]


def _solve(start: Counts, upcard: int, seen: Counts) -> _Solved:
    plays = _plays(start)
    shoes = np.maximum(_FULL_SHOE - seen - plays.counts, 0)
    chances = shoes / shoes.sum(axis=1, keepdims=True)
    endings = dealer_odds.endings(upcard, shoes)
    against_totals = (
        np.sign(plays.totals[:, None] - np.array(dealer_odds.TOTALS)) * endings[:, : dealer_odds.BUST]
    )
    # With no hole card, a dealer's Blackjack is found only at the end, and then takes every stake.
    stand = against_totals.sum(axis=1) + endings[:, dealer_odds.BUST] - endings[:, dealer_odds.BLACKJACK]
    best = np.append(stand, -1.0)  # index -1 is a bust
    double = 2 * (chances * best[plays.after]).sum(axis=1)
    hit = np.empty_like(stand)
    for size in reversed(plays.by_size):
        hit[size] = (chances[size] * best[plays.after[size]]).sum(axis=1)
        best[size] = np.maximum(stand[size], hit[size])
    return _Solved(chances, stand, hit, double)


@lru_cache(maxsize=20_000)
def _values(held: Counts, upcard: int, seen: Counts) -> Mapping[Action, float]:
    solved = _solve(held, upcard, seen)
    return {"stand": float(solved.stand[0]), "hit": float(solved.hit[0]), "double": float(solved.double[0])}


@lru_cache(maxsize=2_000)
def _split_value(half: Counts, upcard: int, seen: Counts) -> float:
    solved = _solve(half, upcard, seen)
    with_second_card = np.max([solved.stand, solved.hit, solved.double], axis=0)[_plays(half).after[0]]
    return float(2 * solved.chances[0] @ with_second_card)
