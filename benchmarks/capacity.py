"""What a duel, an action, a seat and a password each cost: the figures that a big site is reckoned from."""

import time

import psutil

from benchmarks import load
from benchmarks.harness import Report, busy_seconds, new_site, timed

TABLES = 16
SECONDS = 20
SEATS = 1_000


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
    events, duels = history.fill(200_000), Duel.objects.count()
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
    load.run(tables, 2)  # to warm up
    before = processor_seconds(site)
    actions = len(load.run(tables, SECONDS))
    web, rest = (
        1_000 * (now - then) / actions for then, now in zip(before, processor_seconds(site), strict=True)
    )
    report.figure("Processor time for an action, in the web server", web, "ms")
    report.figure("  in the database, the worker and the rest of the machine", rest, "ms")
    site.kill()


def seats_a_second():
    """One after another, as the lobby's lock makes them on any number of machines."""
    from django.test import override_settings

    from duels.players import accounts
    from duels.services import tables

    players = accounts.create_players(usernames=[f"seeker{number}" for number in range(SEATS)])
    with override_settings(RATE_LIMITS=True):
        return SEATS / timed(lambda: [tables.quick_match(player=player) for player in players])[0]


def password_milliseconds():
    from django.contrib.auth.hashers import make_password

    return 100 * timed(lambda: [make_password("any password at all") for _ in range(10)])[0]


def main():
    report = Report()
    with new_site() as site:
        size_of_a_duel(site, report)
        cost_of_an_action(site, report)
        report.figure("Seats taken by quick match", seats_a_second(), "a second")
        report.figure("Checking a password", password_milliseconds(), "ms")


if __name__ == "__main__":
    main()
