"""Best replies in the betting game, by dynamic programming over hands left, points and the run of the cards.

A reply is judged on the very deals on which the opponent's scores were made, so their results are linked.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import permutations
from random import Random

import numpy as np

from benchmarks.harness import sized
from duels.rules.settings import BOXES, MIN_BET
from duels.rules.shoe import SeededDeal
from duels.strategy import boxes
from duels.strategy.betting import MOODS, MOST_POINTS, RULES, Deals, Plan, as_kinds, band_of

STEP = 250  # of a reply's bets and bands, which are finer than the master's
OPENINGS = (0, 500, 1_500, 2_500, 4_000, 7_500)
SWEEPS = sized(6, tiny=2)


def dealt_hands(name, count):
    """The kinds of hand that the real rules deal, in each order of their boxes, and how often."""
    with ProcessPoolExecutor() as pool:
        found = np.array(list(pool.map(_hand, (f"{name} {n}" for n in range(count)), chunksize=500)), np.int8)
    in_any_order = np.concatenate([found[:, :, order] for order in map(list, permutations(range(BOXES)))])
    return np.unique(in_any_order, axis=0, return_counts=True)


def _hand(name):
    return boxes.results(SeededDeal(Random(name).randbytes(32), ""), 1)


def dealer_of(kinds, counts, rng):
    table, sample = as_kinds(kinds), np.repeat(np.arange(len(counts)), counts)
    return lambda size: Deals(table, rng.choice(sample, (RULES.hands, size)))


def bets_by(step):
    """Each total in steps, on as few boxes as hold it. Every other total is also spread evenly."""
    most = BOXES * RULES.max_bet
    heaped = [[total - box * RULES.max_bet for box in range(BOXES)] for total in range(0, most + 1, step)]
    spread = [[round(total / BOXES, -1)] * BOXES for total in range(2 * step, most, 2 * step)]
    return np.array(heaped + spread, np.float32).clip(MIN_BET, RULES.max_bet).T.copy()


class Trials:
    """Trying every bet on many deals. `blur` is the gap in scores that counts as a whole win.

    A `policy` gives the bets that are chosen in a hand, for each deal's state.
    """

    def __init__(self, bets, width, kinds, blur):
        self.bets, self.width, self.blur = bets, width, np.float32(blur)
        self.bands, self.choices = MOST_POINTS // width + 1, bets.shape[1]
        self.totals = bets.sum(axis=0)
        # For every kind of hand and every bet, worked out once.
        self.gain, self.staked, self.plain_gain = ((part.T @ bets).ravel() for part in as_kinds(kinds))

    def states(self, deals, hand, points):
        return deals.moods[hand] * self.bands + band_of(points, self.width)

    def after(self, deals, hand, points, chosen):
        """As `Deals.after`, but quicker."""
        at = deals.rows[hand] * self.choices + chosen
        won = np.where(self.staked.take(at) <= points, self.gain.take(at), self.plain_gain.take(at))
        won *= np.minimum(1, points / self.totals.take(chosen))
        return np.where(points < MIN_BET, points - RULES.penalty, points + won)

    def course(self, policy, deals, rng, straying):
        """The points before each hand. A share of the bets is random, so that every state is tried."""
        course = [deals.start()]
        for hand in range(RULES.hands - 1):
            chosen = policy(hand, self.states(deals, hand, course[-1]))
            strays = rng.random(deals.size) < straying
            chosen = np.where(strays, rng.integers(self.choices, size=deals.size), chosen)
            course.append(self.after(deals, hand, course[-1], chosen))
        return course

    def worth(self, policy, deals, theirs, hand, before):
        """By mood, band and bet: the wins less the losses, if the later hands go by the policy."""
        states, found = self.states(deals, hand, before), []
        for choice in range(self.choices):
            points = self.after(deals, hand, before, choice)
            for later in range(hand + 1, RULES.hands):
                points = self.after(deals, later, points, policy(later, self.states(deals, later, points)))
            found.append(np.bincount(states, ((points - theirs) / self.blur).clip(-1, 1), MOODS * self.bands))
        return np.stack(found, axis=-1).reshape(MOODS, self.bands, self.choices)


def best_reply(mix, kinds, counts, size, seed):
    """And its share of wins. Each opening bet has its own search, since one search can get stuck."""
    with ProcessPoolExecutor() as pool:
        searches = pool.map(partial(search, mix, kinds, counts, size, seed), OPENINGS)
        return max(searches, key=lambda found: found[0])


def search(mix, kinds, counts, size, seed, opening):
    """Each sweep goes from the last hand back, on new deals, and keeps half of what the last one found."""
    rng = np.random.default_rng([seed, opening])
    deal, trials = dealer_of(kinds, counts, rng), Trials(bets_by(STEP), STEP, kinds, blur=50)
    table = np.zeros((RULES.hands, MOODS, trials.bands), np.uint8)
    table[0] = np.abs(trials.totals - opening).argmin()
    worth = np.zeros((*table.shape, trials.choices))

    def policy(hand, states):
        return table[hand].take(states)

    for sweep in range(SWEEPS):
        deals = deal(size)
        theirs, course = mix.course(deals, rng)[-1], trials.course(policy, deals, rng, 0.1 if sweep else 0.6)
        for hand in reversed(range(1, RULES.hands)):
            worth[hand] = worth[hand] / 2 + _pooled(trials.worth(policy, deals, theirs, hand, course[hand]))
            table[hand] = worth[hand].argmax(axis=-1)
    deals, plan = deal(size), Plan(table, trials.bets, STEP)
    return float(np.mean(plan.scores(deals, deals.start()) > mix.course(deals, rng)[-1])), plan


def _pooled(worth):
    """A rare state learns from the bands beside it, and from its band in other moods."""
    apart = np.abs(np.subtract.outer(*[range(worth.shape[1])] * 2))
    worth = np.where(apart, 0.5 ** (apart + 1) + 1e-9 * 0.8**apart, 1) @ worth
    return worth + 0.3 * worth.mean(axis=0)
