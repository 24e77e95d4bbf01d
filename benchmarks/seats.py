"""Seats taken a second by quick match: one at a time, from 16 connections, and then over HTTP as well.

Every seat is taken by another player, with the rate limits on. So half open a table, and half join one.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import uvloop

from benchmarks import load
from benchmarks.harness import Child, Report, new_site, sized, timed

SEATS = sized(4_000, tiny=32)  # in each run
HISTORY = sized(100_000, tiny=1_000)
CONNECTIONS, PROCESSES = 16, 2
UNDER_ONE_LOCK = 158  # when all seats shared one, on a machine like that of docs/performance.md


class Seekers:
    """One process's share of the connections."""

    def __init__(self):
        from django.conf import settings

        settings.RATE_LIMITS = True
        self.threads = ThreadPoolExecutor(CONNECTIONS // PROCESSES)

    def load(self, ids):
        from duels.players.models import Player

        self.players = list(Player.objects.filter(id__in=ids))

    def seek(self, at_once):
        from duels.services import tables

        each = self.threads.map if at_once else map
        list(each(lambda player: tables.quick_match(player=player), self.players))


def new_players(name, count=SEATS):
    from duels.players import accounts

    return accounts.create_players(usernames=[f"{name}{number}" for number in range(count)])


def a_second(work, count=SEATS):
    from duels.models import Seat

    before = Seat.objects.count()
    seconds, _ = timed(work)
    assert Seat.objects.count() == before + count
    return count / seconds


def from_processes(processes, players, *, at_once):
    def work():
        for process in processes:
            process.begin("seek", at_once)
        for process in processes:
            process.finish()

    for number, process in enumerate(processes):
        process.do("load", [player.pk for player in players[number :: len(processes)]])
    return a_second(work, len(players))


def over_http(site, players):
    from duels.players import tokens
    from ledger.locks import writing

    with writing():
        waiting = [tokens.issue(player) for player in players]

    async def seek():
        connection = load.Connection(site.url)
        await connection.connect()
        while waiting:
            await connection.post(waiting.pop(), "/duels/quick")
        connection.writer.close()

    async def everyone():
        await asyncio.gather(*(seek() for _ in range(CONNECTIONS)))

    return a_second(lambda: uvloop.run(everyone()), len(players))


def main():
    report = Report()
    with new_site() as site, ExitStack() as stack:
        from benchmarks import history
        from duels.models import Duel

        history.fill(HISTORY)
        processes = [
            stack.enter_context(Child("benchmarks.seats:Seekers", on_new_site=False))
            for _ in range(PROCESSES)
        ]
        from_processes(processes, new_players("warm", SEATS // 8), at_once=True)
        alone = from_processes(processes[:1], new_players("alone"), at_once=False)
        together = from_processes(processes, new_players("together"), at_once=True)
        report.figure("Seats, one at a time", alone, "a second")
        report.figure(f"From {CONNECTIONS} connections", together, "a second", at_least=3 * UNDER_ONE_LOCK)
        report.figure("  against one at a time", together / alone, "times")
        report.figure("Tables left waiting", Duel.objects.filter(status="open").count())
        site.serve(processes=PROCESSES)
        over_http(site, new_players("early", SEATS // 8))
        report.figure("The same over HTTP", over_http(site, new_players("remote")), "a second")
    report.finish()


if __name__ == "__main__":
    main()
