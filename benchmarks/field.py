"""What a tournament of 50,000 costs against one of 500, and whether other players feel it.

python -m benchmarks.field [--players 2000] [--part server|swiss|double|groups] [--history FILE]

The part `server` runs two web processes, with their rate limits on. `duelctl` enters the field from a roster,
making its accounts. The worker pairs the last round of a Swiss and opens its duels. 16 visitors read its
standings. Then 1,000 players check in at once, and obey Retry-After. All the while a bystander plays duels of
their own, with 50 ms between moves. Memory is the highest resident size of any one process.

The other parts compare two fields. Each has its own database and process, so a query that reads a whole table
cannot hide. They take turns, and each figure is the median of seven runs, after one to warm up. Requests pass
through all of Django, but no socket.

- An entry and a check-in go to a full tournament of that format, which a few have left to make room.
- A Swiss is in its last round. The pure rules play its earlier rounds, with random results. The double
  elimination and the round robin are in their first. Every open duel is real. Both round robins are in groups
  of 32, or 31 where the field does not divide, and the big one has 4,096 players.
- A result is one `progress.step` after a real duel has ended. Its bytes are the write-ahead log's growth.
- Every read comes straight after a new result, so no cache has it.
- A live update is all that a web process reads and serialises for its watchers after one result.

Setting up takes most of the time, so the big Swiss is played and stored on one core while the other two
are set up on the other. Their entries and check-ins are timed meanwhile. Nothing else is timed beside other
work. `benchmarks.field_history` can play the Swiss's earlier rounds ahead, once for both databases.
"""

import argparse
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import field_history
from benchmarks.harness import Child, Report, new_site, sized, timed

SMALL, BIG, BIG_IN_GROUPS = sized((500, 50_000, 4_096), tiny=(64, 140, 96))
RUNS = sized(7, tiny=1)
PARTS = ("server", "swiss", "double", "groups")
IN_FIRST_ROUND = {
    "double": ("Double elimination", "double_elimination", BIG),
    "groups": ("Round robin in groups", "round_robin", BIG_IN_GROUPS),
}
ENTERING = {"entry": "One entry", "check_in": "One check-in"}
PLAYING = {
    "result": "One result",
    "live_update": "One live update",
    "standings": "A page of standings",
    "matches": "A page of matches",
    "page": "The tournament page",
    "own_page": "The same, for a player in mid-table",
    "admin_page": "Its admin page",
}
WITHOUT_TARGET = {"last_standings": "The last page of standings", "last_matches": "The last page of matches"}


class Field(Child):
    def __init__(self, format, size, **options):
        super().__init__("benchmarks.field_costs:Costs", format, size, **options)
        self.size = size


def compare(report, small, big, titles, at_most=3):
    for method, title in titles.items():
        runs = [(small.do(method), big.do(method)) for _ in range(1 + RUNS)][1:]
        few, many = (1_000 * median(seconds) for seconds in zip(*runs, strict=True))
        report.figure(f"  {title}: {few:.1f} and {many:.1f} ms", many / few, "times", at_most=at_most)


def compare_entering(report, title, small, big):
    print(f"{title}, {small.size:,} against {big.size:,}: entering", flush=True)
    for field in (small, big):
        field.do("make_room", 1 + RUNS)
    compare(report, small, big, ENTERING)


def compare_playing(report, title, small, big):
    print(f"{title}, {small.size:,} against {big.size:,}: playing", flush=True)
    for field in (small, big):
        field.do("sign_in")
    compare(report, small, big, PLAYING)
    compare(report, small, big, WITHOUT_TARGET, at_most=None)
    written = [big.do("bytes_of_a_result") / 1_000 for _ in range(RUNS)]
    report.figure("  One result writes", median(written), "kB", at_most=100)
    report.figure("    at most", max(written), "kB")
    size, name = max(field.do("largest_page") for field in (small, big))
    report.figure(f"  The largest page: {name}", size / 1_000, "kB", at_most=300)


def in_first_round(stack, report, title, format, size):
    """The small field and the big one, once they are under way."""
    fields = [stack.enter_context(Field(format, players)) for players in (SMALL, size)]
    for field in fields:
        field.do("announce")
        field.do("fill")
    compare_entering(report, title, *fields)
    for field in fields:
        seconds, _ = timed(partial(field.do, "start"))
    report.figure("  Setting up: starting the big one, and opening its duels", seconds, "s")
    return fields


def in_last_round(report, announced, size):
    with Field("swiss", SMALL) as small, Field("swiss", size, on_new_site=False) as big:
        big.do("take_over", announced)
        for step in ("announce", "fill", "store_swiss"):
            small.do(step)
        for field in (small, big):
            field.do("resume")
        compare_entering(report, "Swiss", small, big)
        compare_playing(report, "Swiss", small, big)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--players", type=int, default=BIG, help="in the big field (default: %(default)s)")
    parser.add_argument("--part", choices=PARTS, action="append", help="may be repeated (default: all)")
    parser.add_argument("--history", type=Path, metavar="FILE", help="from benchmarks.field_history")
    options, report = parser.parse_args(), Report()
    size, parts = options.players, options.part or PARTS
    has_swiss = "server" in parts or "swiss" in parts
    with new_site() as site:
        from benchmarks.field_server import Server

        server = Server(site, report, size) if "server" in parts else None
        with ExitStack() as stack:  # the maker's memory is free again before anything of the Swiss is timed
            if has_swiss:
                maker = stack.enter_context(Field("swiss", size, on_new_site=False))
                announced = maker.do("announce")
                if server:
                    server.enter_roster(announced)
                else:
                    maker.do("fill")
                maker.begin("store_swiss", options.history)
            others = {
                title: in_first_round(stack, report, title, format, min(size, most))
                for part, (title, format, most) in IN_FIRST_ROUND.items()
                if part in parts
            }
            if has_swiss:
                report.figure("Setting up: waiting for the Swiss to be stored", timed(maker.finish)[0], "s")
            for title, fields in others.items():
                compare_playing(report, title, *fields)
        if server:
            server.carry(announced, field_history.ID)
        if "swiss" in parts:
            in_last_round(report, announced, size)
    report.finish()


if __name__ == "__main__":
    main()
