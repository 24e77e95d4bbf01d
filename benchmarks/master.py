"""How much `house~master` can be beaten by, and how it does against simple bettors.

python -m benchmarks.master

A new best reply is computed against the saved solution, on hands that the solution never saw. Then all
opponents play the real bot by the real rules, on deals that neither has seen.
"""

import argparse
import math
import os
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from benchmarks import replies
from benchmarks.bot import OPPONENTS, played, with_best_play
from benchmarks.harness import Report, sized
from duels.rules.game import Move
from duels.rules.shoe import SeededDeal
from duels.strategy import advice, bot, master
from duels.strategy.betting import RULES
from duels.strategy.equilibrium import solution

DUELS, HANDS, DEALS = sized((40_000, 100_000, 600_000), tiny=(20, 50, 200))


def by_plan(plan, game):
    if game.phase != "betting":
        return Move(advice.best_action(game, sees_other_plays=False))
    bets = plan.bets_at(len(game.hands), master.mood_of(game.hands), np.array([game.points]))
    return Move("deal", master.legal_bets(bets[:, 0], game.points, RULES))


def duel(reply, number):
    """By how much each opponent beats the master, on one deal."""
    rng = Random(f"master {number}")
    deal, quickly = SeededDeal(rng.randbytes(32), ""), {"rules": RULES, "sees_other_plays": False}
    ours = played(deal, partial(master.choose, luck=rng.random(), **quickly)).score
    opponents = [
        partial(by_plan, reply),
        partial(bot.choose, luck=rng.random(), **quickly),
        *(partial(with_best_play, bets, rng) for bets, _ in OPPONENTS.values()),
    ]
    return [played(deal, choose).score - ours for choose in opponents]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=DUELS)
    parser.add_argument("--hands", type=int, default=HANDS, help="that the reply learns from")
    parser.add_argument("--deals", type=int, default=DEALS, help="in each of its sweeps")
    options, report = parser.parse_args(), Report()
    kinds, counts = replies.dealt_hands("reply", options.hands)
    share, reply = replies.best_reply(solution().mix, kinds, counts, options.deals, seed=2)
    report.figure("The best reply, in the game of bets alone", 100 * share, "%")
    with ProcessPoolExecutor() as pool:
        gaps = list(pool.map(partial(duel, reply), range(options.duels), chunksize=500))
    for name, column in zip(["the best reply", "house", *OPPONENTS], zip(*gaps, strict=True), strict=True):
        decided = [gap > 0 for gap in column if gap]
        share = statistics.fmean(decided)
        error = 100 * math.sqrt(share * (1 - share) / len(decided))
        report.figure(f"Won by {name} (± {error:.2f})", 100 * share, "%", at_most=55)
    report.finish()


if __name__ == "__main__":
    main()
