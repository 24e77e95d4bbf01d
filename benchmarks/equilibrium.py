"""Solves the betting game, and saves the solution by which `house~master` bets.

python -m benchmarks.equilibrium

It is counterfactual regret minimisation. A mix plays itself on the same deals, round after round. In each
state it then favours the bets that would have done better so far. The average of all rounds is the solution.
"""

import argparse
import io
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from benchmarks import replies
from benchmarks.harness import Report, sized
from duels.strategy.betting import MOODS, RULES, Mix
from duels.strategy.equilibrium import FILE

STEP, WIDTH = 500, 1_000  # of bets, and of bands of points
STRAYING = 0.35  # with much less, the states that only an opponent's new idea leads to are never learnt
FORGIVING = 0.9  # how much of its bad record a bet keeps in each round
SLOTS_IN_PLAY, SLOTS_SAVED = 16, 128


def solve(kinds, counts, rounds, size, rng):
    deal, trials = (
        replies.dealer_of(kinds, counts, rng),
        replies.Trials(replies.bets_by(STEP), WIDTH, kinds, blur=200),
    )
    regrets, average = np.zeros((2, RULES.hands, MOODS, trials.bands, trials.choices))
    for round in range(1, rounds + 1):
        chances, deals = _chances(regrets), deal(size)
        mix = Mix(_slots(chances, SLOTS_IN_PLAY, rng.random()), trials.bets, WIDTH)
        theirs, policy = mix.course(deals, rng), _policy(mix, size, rng)
        for hand, before in enumerate(trials.course(policy, deals, rng, STRAYING)):
            worth = trials.worth(policy, deals, theirs[-1], hand, before)
            regrets[hand] += round * (worth - (worth * chances[hand]).sum(axis=-1, keepdims=True))
            visits = np.bincount(trials.states(deals, hand, theirs[hand]), minlength=MOODS * trials.bands)
            average[hand] += round**2 * (visits.reshape(MOODS, -1, 1) + 1e-3) * chances[hand]
        regrets[regrets < 0] *= FORGIVING
    return Mix(_slots(_chances(average), SLOTS_SAVED, 0.5), trials.bets, WIDTH)


def _chances(weights):
    weights = np.maximum(weights, 0) + 1e-12
    return weights / weights.sum(axis=-1, keepdims=True)


def _slots(chances, slots, offset):
    """Each bet fills a share of the slots as large as its chance."""
    below = chances.cumsum(axis=-1)[..., None, :] < ((np.arange(slots) + offset) / slots)[:, None]
    return below.sum(axis=-1).clip(0, chances.shape[-1] - 1).astype(np.uint8)


def _policy(mix, size, rng):
    """Each deal keeps its slots, so that the bets that are tried differ by less luck."""
    slots = rng.integers(SLOTS_IN_PLAY, size=(RULES.hands, size))
    return lambda hand, states: mix.table[hand].take(states * SLOTS_IN_PLAY + slots[hand])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=sized(100_000, tiny=50), help="dealt by the real rules")
    parser.add_argument("--rounds", type=int, default=sized(600, tiny=2))
    parser.add_argument("--deals", type=int, default=sized(30_000, tiny=20), help="in each round")
    parser.add_argument("--output", default=sized(str(FILE), tiny=None))  # a tiny solution is not kept
    options = parser.parse_args()
    kinds, counts = replies.dealt_hands("solution", options.hands)
    mix = solve(kinds, counts, options.rounds, options.deals, np.random.default_rng(1))
    share, reply = replies.best_reply(mix, kinds, counts, 10 * options.deals, seed=1)
    arrays = {f"mix_{name}": value for name, value in mix._asdict().items()}
    arrays |= {f"reply_{name}": value for name, value in reply._asdict().items()}
    np.savez_compressed(options.output or io.BytesIO(), kinds=kinds, counts=counts, **arrays)
    Report().figure("Won by the best reply that was found", 100 * share, "%")
    if options.output:
        print(f"Saved {options.output}.")


if __name__ == "__main__":
    main()
