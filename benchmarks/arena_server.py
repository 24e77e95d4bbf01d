"""The part of `benchmarks.arena` that runs a real server."""

import asyncio
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from random import Random
from typing import NamedTuple

import psutil
import uvloop
from django.db import connection
from django.db.models import Min

from benchmarks.harness import busy_seconds, percentile, sized, timed
from benchmarks.load import Connection
from duels.models import ArenaSeat
from ledger import clock
from tournaments.services import writer
from tournaments.storage import answered

CONNECTIONS = sized(16, tiny=2)
PLAYING_SECONDS = sized(15, tiny=2)
PATIENCE_SECONDS = 120
SAMPLE_SECONDS = 0.25
WORKER_BEHIND_SECONDS = 5


class Call(NamedTuple):
    began: float
    ended: float
    is_second_seat: bool


class Server:
    def __init__(self, site, report, scene):
        self.site, self.report, self.path = site, report, f"/tournaments/{scene.id}/play"
        self.free, self.seated = deque(scene.free_tokens()), deque()

    def carry(self):
        self.site.serve(processes=2)
        self.until_caught_up()
        figure, target = self.report.figure, 200 if connection.vendor == "postgresql" else None

        print(f"The rush: {len(self.free):,} entrants call play once", flush=True)
        calls = self.measure(self.rush)
        seconds = [call for call in calls if call.is_second_seat]
        began, turned = min(call.began for call in calls), max(call.ended for call in seconds)
        # A few new duels come among the last second seats.
        early = sum(call.ended <= turned for call in calls)
        figure(f"  {len(seconds):,} second seats", early / (turned - began), "a second", at_least=target)
        rate = (len(calls) - early) / (calls[-1].ended - turned)
        figure(f"  {len(calls) - len(seconds):,} new duels", rate, "a second", at_least=target)
        figure("  p99 of a call", 1_000 * percentile([call.ended - call.began for call in calls], 99), "ms")

        print("The shortest games: start, leave and play again", flush=True)
        Random(0).shuffle(self.seated)  # so that first games end as often as second games do
        calls = self.measure(self.play_on)
        figure("  Seats", len(calls) / (calls[-1].ended - calls[0].began), "a second")
        self.site.kill()

    async def rush(self, client, began):
        while self.free and time.perf_counter() < began + PATIENCE_SECONDS:
            await self.play(client, self.free.popleft())

    async def play_on(self, client, began):
        while time.perf_counter() < began + PLAYING_SECONDS:
            token, duel = self.seated.popleft()
            await client.post(token, f"/duels/{duel}/start")
            await client.post(token, f"/duels/{duel}/actions", {"action": "leave"})
            await self.play(client, token)

    async def play(self, client, token):
        began, duel = time.perf_counter(), await client.post(token, self.path)
        self.calls.append(Call(began, time.perf_counter(), len(duel["players"]) == 2))
        self.seated.append((token, duel["id"]))

    def measure(self, work):
        """The calls of `play`, in the order of their answers."""

        async def one(began):
            client = Connection(self.site.url)
            await client.connect()
            await work(client, began)
            client.writer.close()

        async def everyone():
            await asyncio.gather(*(one(time.perf_counter()) for _ in range(CONNECTIONS)))

        self.calls, seats, before, waits = [], ArenaSeat.objects.count(), self.busy(), [0]
        with ThreadPoolExecutor(1) as threads:
            load = threads.submit(uvloop.run, everyone())
            while not wait([load], SAMPLE_SECONDS).done:
                waits.append(oldest_wait())
        load.result()
        used = {name: seconds - before[name] for name, seconds in self.busy().items()}
        behind, later_waits = timed(self.until_caught_up)
        assert ArenaSeat.objects.count() == seats + len(self.calls), "A call gave no new seat."
        figure, limit = self.report.figure, WORKER_BEHIND_SECONDS
        figure(
            "  Longest wait of an answered duel for its match", max(waits + later_waits), "s", at_most=limit
        )
        figure("  From the last call until the worker has caught up", behind, "s", at_most=limit)
        used["the rest of the machine"] = used.pop("all") - sum(used.values())
        for name, seconds in used.items():
            figure(f"  Processor time a seat: {name}", 1_000 * seconds / len(self.calls), "ms")
        return self.calls

    def busy(self):
        times = psutil.cpu_times()
        found = {kind: sum(map(busy_seconds, self.site.children(kind))) for kind in ("web", "worker")}
        return found | {"all": times.user + times.system + times.softirq}

    def until_caught_up(self):
        waits, until = [], time.monotonic() + PATIENCE_SECONDS
        while answered.without_match().exists() or writer.ended_duels().exists():
            assert time.monotonic() < until, "The worker never caught up."
            waits.append(oldest_wait())
            time.sleep(SAMPLE_SECONDS)
        return waits


def oldest_wait():
    since = answered.without_match().aggregate(since=Min("since"))["since"]
    return (clock.now() - since).total_seconds() if since else 0
