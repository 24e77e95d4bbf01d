"""What `play` costs in an arena of 5,000 against one of 50, and how many seats a real server gives a second.

python -m benchmarks.arena [--players 5000]

docs/performance.md has the method.
"""

import argparse
from statistics import median

from benchmarks.harness import Child, Report, new_site, sized, timed

SMALL, BIG = sized((50, 5_000), tiny=(20, 100))
RUNS = sized(15, tiny=1)


def compare(report, title, method, small, big):
    runs = [(small.do(method), getattr(big, method)()) for _ in range(1 + RUNS)][1:]
    few, many = (1_000 * median(seconds) for seconds in zip(*runs, strict=True))
    report.figure(f"  {title}: {few:.1f} and {many:.1f} ms", many / few, "times", at_most=3)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, default=BIG, help="entrants of the big arena, an even number")
    size, report = parser.parse_args().players, Report()
    with Child("benchmarks.arena_scene:Scene", SMALL) as small, new_site() as site:
        from benchmarks.arena_scene import Scene
        from benchmarks.arena_server import Server

        small.begin("fill")
        big = Scene(size)
        seconds, _ = timed(big.fill)
        small.finish()
        report.figure("Setting up: the matches so far", seconds, "s")
        print(f"One call of play, {SMALL:,} entrants against {size:,}", flush=True)
        compare(report, "A new duel", "new_duel", small, big)
        small.do("end_first_games")
        big.end_first_games()
        compare(report, "A second seat", "second_seat", small, big)
        Server(site, report, big).carry()
    report.finish()


if __name__ == "__main__":
    main()
