"""The processor time of a server that has nothing to do."""

import argparse
import os
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import psutil

from benchmarks.harness import Report, busy_seconds, new_site, sized

EVENTS = sized(20_000, tiny=200)
ENTRANTS = 8
SETTLING_SECONDS = sized(10, tiny=0)
SWISS = {"stages": [{"format": "swiss"}]}


def set_the_scene():
    """A past, a tournament that takes entries, and a schedule. Nothing is due for days."""
    from benchmarks import history
    from duels.players.models import Player
    from tournaments.services import entries, schedules, setup

    history.fill(EVENTS)
    later = datetime.now(UTC) + timedelta(days=3)
    cup = setup.create(fields={"name": "Cup", "starts_at": later.isoformat(), **SWISS}, by=None)
    entries.enter(tournament_id=cup, players=list(Player.objects.filter(is_bot=False)[:ENTRANTS]), by=None)
    schedules.add(fields={"name": "Weekly", "cron": f"0 20 * * {later:%w}", "tournament": SWISS})


def own_processes(site):
    """By name. Whatever a child has started counts with it."""
    found = {"serve": [psutil.Process(site.process.pid)]}
    for child in site.children():
        kind = child.cmdline()[child.cmdline().index("config") + 1]
        found.setdefault(kind, []).extend([child, *child.children(recursive=True)])
    return found


def servers_at(url):
    """The processes that serve this URL, if they are on this machine and may be looked at."""
    address = urlsplit(url)
    if address.hostname in ("127.0.0.1", "localhost", "::1"):
        with suppress(psutil.Error):
            for socket in psutil.net_connections("tcp"):
                if socket.status == psutil.CONN_LISTEN and socket.laddr.port == address.port and socket.pid:
                    return [server := psutil.Process(socket.pid), *server.children()]
    return []


def used_seconds(processes):
    """With the children that have ended, so that one which came and went is not missed."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += busy_seconds(process) + times.children_user + times.children_system
    return total


def reading(site):
    services = {"PostgreSQL": "DATABASE_URL", "Redis": "CELERY_BROKER_URL"}
    others = {name: servers_at(site.env.get(variable, "")) for name, variable in services.items()}
    return (
        {name: used_seconds(processes) for name, processes in own_processes(site).items()},
        {name: used_seconds(processes) for name, processes in others.items() if processes},
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=sized(30, tiny=1), help="how long to measure for")
    seconds, report = parser.parse_args().seconds, Report()
    with new_site() as site:
        from config.management.commands.serve import MAX_DEFAULT_WEB_PROCESSES

        set_the_scene()
        site.serve(processes=min(os.cpu_count(), MAX_DEFAULT_WEB_PROCESSES))
        time.sleep(SETTLING_SECONDS)
        before, started = reading(site), set(site.children())
        time.sleep(seconds)
        own, others = (
            {name: 100 * (used - earlier[name]) / seconds for name, used in later.items()}
            for earlier, later in zip(before, reading(site), strict=True)
        )
        assert site.is_ready(), "The sweep has stopped."
        assert set(site.children()) == started, "A process was restarted."
        report.figure("An idle server, of one core", sum(own.values()), "%", at_most=3)
        for name, share in own.items():
            report.figure(f"  {name}", share, "%")
        for name, share in others.items():
            report.figure(f"Besides that, {name}", share, "%")
    report.finish()


if __name__ == "__main__":
    main()
