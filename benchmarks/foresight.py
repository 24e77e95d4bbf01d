"""How soon the test for foresight flags cheats, and how seldom honest players.

Each style plays a pool of second games on real deals, by the real rules. A history is drawn from that pool,
with replacement. No style looks beyond its own duel, so its games are independent.
"""

import argparse
import os
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.harness import Report, sized
from duels.strategy import foresight
from tests.duels.strategy import bettors

HONEST_DUELS = sized(1_000, tiny=30)
HONEST_PAST = "random chips, random play"
POOL, HONEST_HISTORIES, CHEATS_HISTORIES = sized((3_000, 5_000, 1_000), tiny=(3, 2, 2))


def pool(game_of, name, size):
    return [foresight.weigh(game_of(name, seed)) for seed in range(size)]


def share_flagged(label, histories, *parts):
    """Each history has, in turn, so many games from each pool."""
    rng = Random(label)
    drawn = (
        [game for games, count in parts for game in rng.choices(games, k=count)] for _ in range(histories)
    )
    return sum(foresight.telling_run(history) is not None for history in drawn) / histories


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pool", type=int, default=POOL, help="games played for each style")
    parser.add_argument("--honest", type=int, default=HONEST_HISTORIES, help="histories of each honest style")
    parser.add_argument("--cheats", type=int, default=CHEATS_HISTORIES, help="histories of each cheat")
    options, report = parser.parse_args(), Report()
    honest = {name: pool(bettors.honest_game, name, options.pool) for name in bettors.HONEST}
    for name, games in honest.items():
        share = share_flagged(name, options.honest, (games, HONEST_DUELS))
        report.figure(f"Honest, {name}", 100_000 * share, "/100,000", at_most=99)
    for name in bettors.TOLD | bettors.SUBTLE:
        games = pool(bettors.cheating_game, name, options.pool)
        for duels in (10, 20) if name in bettors.TOLD else (20, 50, 200):
            target = 95 if name in bettors.TOLD and duels == 20 else None
            share = share_flagged(name, options.cheats, (games, duels))
            report.figure(f"Told, {name}: in {duels} duels", 100 * share, "%", at_least=target)
        if name in bettors.TOLD:
            share = share_flagged(name, options.cheats, (honest[HONEST_PAST], HONEST_DUELS), (games, 20))
            report.figure(f"  in 20 that follow {HONEST_DUELS:,} honest ones", 100 * share, "%", at_least=95)
    report.finish()


if __name__ == "__main__":
    main()
