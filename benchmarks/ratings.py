"""Whether ratings tell skill from luck, on seeded duels rated by the product's own function."""

import math
import statistics
from functools import partial
from random import Random

from benchmarks.bot import OPPONENTS, played, with_best_play
from benchmarks.harness import Report, sized
from duels.rules.shoe import SeededDeal
from tests.duels.rules import careers

DEALS, EQUALS, RUNS = sized((2_000, 5_000, 1_000), tiny=(20, 10, 2))


def share_of_draws():
    """In real duels, between two of the bot benchmark's bettors picked at random, who may be the same."""
    rng, styles, draws = Random("draws"), [bets for bets, _ in OPPONENTS.values()], 0
    for _ in range(DEALS):
        deal = SeededDeal(rng.randbytes(32), "")
        one, other = (played(deal, partial(with_best_play, bets, rng)) for bets in rng.choices(styles, k=2))
        draws += one.score == other.score
    return draws / DEALS


def percent(outcomes):
    share = statistics.fmean(outcomes)
    return 100 * share, 100 * math.sqrt(share * (1 - share) / len(outcomes))


def measure(report, draws):
    print(f"With {draws:.1%} of duels drawn")
    rng = Random(f"ratings {draws}")
    steady, error = percent([stray <= 150 for stray in careers.strays_of_equals(EQUALS, draws, rng)])
    report.figure(f"Equals who never leave 1,350 to 1,650 (± {error:.1f})", steady, "%", at_least=95)
    pairs = [careers.better_and_average(draws, rng) for _ in range(RUNS)]
    above, error = percent([better > average for better, average in pairs])
    report.figure(f"Runs in which 60% is rated above 50% (± {error:.1f})", above, "%", at_least=90)
    report.figure("Mean rating of 60%", statistics.fmean(better for better, _ in pairs), at_least=1_550)


def main():
    report = Report()
    for draws in (share_of_draws(), 0):  # draws calm a rating, so without any it strays furthest
        measure(report, draws)
    report.finish()


if __name__ == "__main__":
    main()
