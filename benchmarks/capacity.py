"""What a duel, an action and a password each cost: the figures that a big site is reckoned from."""

import time

import psutil

from benchmarks import load
from benchmarks.harness import Report, busy_seconds, new_site, sized, timed

TABLES = 16
SECONDS = sized(20, tiny=1)
EVENTS = sized(200_000, tiny=1_000)


def database_bytes():
    """Heads, projections and indexes too."""
    from ledger import sql

    postgresql = "SELECT pg_database_size(current_database())"
    sqlite = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    [[size]] = sql.execute(postgresql if sql.is_postgresql() else sqlite)
    return size


def size_of_a_duel(site, report):
    from benchmarks import history
    from duels.models import Duel
    from ledger.models import Event

    empty = database_bytes()
    events, duels = history.fill(EVENTS), Duel.objects.count()
    report.figure("Actions in a duel", Event.objects.filter(type="action_taken").count() / duels)
    report.figure("Events in a duel", events / duels)
    report.figure("Storage for a duel", (database_bytes() - empty) / duels / 1e3, "kB")
    backup = site.folder / "site.backup"
    seconds, _ = timed(lambda: site.duelctl("backup", backup))
    report.figure("A duel in a backup", backup.stat().st_size / duels / 1e3, "kB")
    report.figure("Duels backed up", duels / seconds, "a second")


def processor_seconds(site):
    """Used so far by the web server, and by all else on the machine but this process."""
    machine = psutil.cpu_times()
    busy = machine.user + machine.system + machine.irq + machine.softirq
    web = sum(busy_seconds(process) for process in site.children("web"))
    return web, busy - web - time.process_time()


def cost_of_an_action(site, report):
    """With its share of opening, joining and starting."""
    players = site.players(*(f"player{number}" for number in range(2 * TABLES)))
    tables = load.tables_for(site.serve(processes=2).url, players)
    load.flat_out(tables, SECONDS / 10)  # to warm up
    before = processor_seconds(site)
    actions = load.flat_out(tables, SECONDS).actions * SECONDS
    web, rest = (
        1_000 * (now - then) / actions for then, now in zip(before, processor_seconds(site), strict=True)
    )
    report.figure("Processor time for an action, in the web server", web, "ms")
    report.figure("  in the database, the worker and the rest of the machine", rest, "ms")
    site.kill()


def password_milliseconds():
    from django.contrib.auth.hashers import make_password

    return 100 * timed(lambda: [make_password("any password at all") for _ in range(10)])[0]


def main():
    report = Report()
    with new_site() as site:
        size_of_a_duel(site, report)
        cost_of_an_action(site, report)
        report.figure("Checking a password", password_milliseconds(), "ms")


if __name__ == "__main__":
    main()
