"""Actions a second against the textbook app, latency, a long history, a wave of deadlines, and memory."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path

import psutil

from benchmarks import load
from benchmarks.harness import IS_TINY, Report, beside, new_site, percentile, sized

CONNECTIONS = 16  # as the baseline's
PACED_CONNECTIONS = sized(100, tiny=16)
HISTORY = sized(100_000, tiny=1_000)
EXAMINE = "from duels.services import examining; examining.examine_all()"
WAVE = sized(1_000, tiny=5)
WAVE_SET_UP_SECONDS = sized(60, tiny=5)


def textbook(site, seconds):
    """Its actions a second, on an empty database beside ours."""
    with beside(site, "baseline") as scratch:
        url = scratch.env.get("DATABASE_URL", f"sqlite:///{scratch.folder}/{time.time_ns()}.sqlite3")
        command = [
            sys.executable,
            Path(__file__).parent / "baseline/run.py",
            "--rounds=1",
            f"--seconds={seconds}",
        ]
        done = subprocess.run(
            command, env=scratch.env | {"DATABASE_URL": url}, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["textbook"]["requests_per_s"]


def flat_out(tables, seconds):
    return load.flat_out(tables[:CONNECTIONS], seconds)


def latency(report, tables, rate, seconds, rounds):
    """One stall of the disk can be the whole 1% of a short run, so the target is for all runs together."""
    load.paced(tables, seconds, rate / 2)  # until every table has a game under way
    runs = [load.paced(tables, seconds, rate) for _ in range(rounds)]
    waits = [wait for run in runs for wait in run]
    report.figure("Half that load, in requests as they arrived", len(waits) / rounds / seconds, "a second")
    report.figure("  median", percentile(waits, 50), "ms")
    report.figure("  p99", percentile(waits, 99), "ms", at_most=50)
    report.figure("  p99 of the worst run", max(percentile(run, 99) for run in runs), "ms")
    report.figure("  slowest request", max(waits), "ms")


def wave_of_deadlines(players):
    """Seconds from their common deadline to the last penalty."""
    import time_machine
    from django.conf import settings
    from django.utils import timezone

    from duels.models import Duel
    from duels.players import accounts
    from duels.services import games, tables
    from ledger.models import Event

    # Second games of rated duels, so that each ending also finishes a duel and moves two ratings.
    field, duels = [accounts.find(player.name) for player in players], []
    deadline = timezone.now() + timedelta(seconds=WAVE_SET_UP_SECONDS)
    with time_machine.travel(deadline - timedelta(seconds=settings.RULES.game_seconds), tick=False):
        for index in range(WAVE):
            for player in (field[2 * index % len(field)], field[(2 * index + 1) % len(field)]):
                duel = tables.quick_match(player=player)[0]
                games.start(duel_id=duel.id, player=player)
                if not duel.is_full:
                    games.act(duel_id=duel.id, player=player, move=games.Move("leave"))
            duels.append(duel.id)
    assert IS_TINY or timezone.now() < deadline, "Setting up took too long."
    time.sleep(max(0, (deadline - timezone.now()).total_seconds()))
    overdue = Duel.objects.filter(due_at__lte=deadline)
    while overdue.exists() and timezone.now() < deadline + timedelta(minutes=2):
        time.sleep(0.1)
    # An event's time is when it was decided, so the poll that saw them all committed is the honest end.
    seen = timezone.now()
    penalties = Event.objects.filter(stream_id__in=duels, type="penalty_applied").values_list("at", flat=True)
    assert sum(datetime.fromisoformat(at) >= deadline for at in penalties) == WAVE
    return (seen - deadline).total_seconds()


def settle():
    """Do now the upkeep that a million events written in a minute would otherwise set off during the runs."""
    from ledger import sql

    if sql.is_postgresql():
        sql.execute("VACUUM ANALYZE")
        sql.execute("CHECKPOINT")
    os.sync()


def megabytes(site):
    return (
        sum(process.memory_info().rss for process in [psutil.Process(site.process.pid), *site.children()])
        / 1e6
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=sized(5, tiny=1), help="length of one run")
    parser.add_argument("--rounds", type=int, default=sized(6, tiny=1), help="runs of each case")
    options, report = parser.parse_args(), Report()
    if not shutil.which("wrk"):
        sys.exit("The baseline needs wrk on the PATH.")
    with new_site() as site, beside(site, "short") as short:
        from benchmarks import history
        from duels.models import Outage

        names = [f"player{number}" for number in range(2 * PACED_CONNECTIONS)]
        history.fill(HISTORY)
        site.duelctl("backup", site.folder / "short.backup")
        short.duelctl("restore", site.folder / "short.backup")
        short.run("shell", "-c", EXAMINE).check_returncode()  # as `history.fill` does
        history.fill(9 * HISTORY)
        players = site.players(*names)
        tables = {
            site: load.tables_for(site.serve(processes=2).url, players),
            short: load.tables_for(short.serve(processes=2).url, short.players(*names)),
        }
        for each in tables.values():
            flat_out(each, 2)  # to warm up
        settle()
        rounds = []
        for number in range(options.rounds):
            # Neither site always follows the textbook app, whose database is dropped with a checkpoint.
            order = (site, short) if number % 2 else (short, site)
            speeds = {each: flat_out(tables[each], options.seconds) for each in order}
            rounds.append((textbook(site, options.seconds), speeds[site].actions, *speeds[short]))
        short.kill()
        theirs, long, ours, requests = map(statistics.fmean, zip(*rounds, strict=True))
        report.figure("The textbook app", theirs, "a second")
        report.figure("Actions, with 100,000 events of history", ours, "a second")
        target = 4 if "DATABASE_URL" in site.env else 2
        report.figure("  against the textbook app", ours / theirs, "times", at_least=target)
        report.figure("Slower with 1,000,000 events", 100 * (1 - long / ours), "%", at_most=10)

        latency(report, tables[site], requests / 2, 3 * options.seconds, options.rounds)
        report.figure(
            "1,000 games due at once, to the last penalty", wave_of_deadlines(players), "s", at_most=5
        )
        report.figure("Outages recorded", Outage.objects.count(), at_most=0)
        report.figure("Memory of the whole server", megabytes(site), "MB", at_most=500)
    report.finish()


if __name__ == "__main__":
    main()
