"""The part of `benchmarks.field` that runs a real server, with a bystander in duels of their own."""

import asyncio
import re
import resource
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from django.db import connection

from benchmarks.field_scene import entrants, open_duels, usernames
from benchmarks.harness import percentile, sized, timed
from duels.players import accounts, tokens
from duels.services import tables
from ledger.locks import writing
from tournaments import selectors
from tournaments.services import rulings

READERS, READING_SECONDS, PAUSE_SECONDS = sized((16, 30, 2), tiny=(2, 1, 0.5))
CHECK_INS = sized(1_000, tiny=40)
OPEN_FILES = 4_000  # each check-in has a socket here, and another in the server
PATIENCE_SECONDS = 240
BYSTANDERS_DUELS = sized(600, tiny=150)  # enough to outlast the longest step
SAMPLE_SECONDS = 0.1


class Server:
    def __init__(self, site, report, size):
        self.site, self.report, self.size = site, report, size
        [self.bystander] = site.players("bystander")
        self.duels, self.processes = [], {}
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, hard))

    def enter_roster(self, announced):
        roster = self.site.folder / "roster.csv"
        roster.write_text("\n".join(["username", *usernames(self.size)]))

        def run():
            command = self.site.spawn(
                "tournament", "import", announced, roster, "--create", stdout=subprocess.DEVNULL
            )
            self.processes = self.processes | {command.pid: "duelctl"}
            try:
                assert command.wait(PATIENCE_SECONDS) == 0
            finally:
                command.kill()

        self.serve()
        self.measure(f"{self.size:,} entered from a roster", run, at_most=60)
        assert selectors.tournament(announced).players == self.size
        self.site.kill()

    def carry(self, announced, playing):
        with writing():
            crowd = [tokens.issue(player) for player in entrants()[:CHECK_INS]]
        self.serve()
        title = f"The last Swiss round paired, and its {self.size // 2:,} duels open"
        self.measure(title, lambda: self.open_round(playing), at_most=60)
        self.under(f"{READERS} readers of standings", [self.read_standings(playing) for _ in range(READERS)])
        served = self.under(f"{len(crowd):,} check-ins at once", [self.check_in(announced, t) for t in crowd])
        self.report.figure("  Players who were not checked in", len(crowd) - served, at_most=0)
        self.site.kill()

    def serve(self):
        self.site.serve(processes=2)
        self.processes = {self.site.process.pid: "serve"} | {
            child.pid: "web" if "web" in child.cmdline() else "worker"
            for child in psutil.Process(self.site.process.pid).children(recursive=True)
        }
        self.open_tables()
        self.bystander.play(self.duels.pop())  # to warm up

    def open_tables(self):
        """Beforehand, since a wait to open one would hide a stall from the moves that are timed."""
        player = accounts.find(self.bystander.name)
        with writing():
            wanted = BYSTANDERS_DUELS - len(self.duels)
            self.duels += [tables.open_table(player=player).id for _ in range(wanted)]

    def open_round(self, playing):
        until = time.monotonic() + PATIENCE_SECONDS
        try:
            rulings.resume(tournament_id=playing, by=None)
            while open_duels(playing).count() < self.size // 2 and time.monotonic() < until:
                time.sleep(0.5)
        finally:
            connection.close()  # this thread's own

    def under(self, title, crowd):
        """How many of the crowd's requests were served."""
        self.statuses = []

        async def gather():
            await asyncio.wait_for(asyncio.gather(*crowd), PATIENCE_SECONDS + 60)

        self.measure(title, lambda: asyncio.run(gather()))
        assert set(self.statuses) <= {200, 503}, set(self.statuses)
        self.report.figure("  Requests that were served", self.statuses.count(200))
        self.report.figure("  Those that got a 503", self.statuses.count(503))
        return self.statuses.count(200)

    async def read_standings(self, tournament):
        until = time.monotonic() + READING_SECONDS
        while time.monotonic() < until:
            await self.ask(f"GET /api/v1/tournaments/{tournament}/standings")
            await asyncio.sleep(PAUSE_SECONDS)

    async def check_in(self, tournament, token):
        status, until = 503, time.monotonic() + PATIENCE_SECONDS
        while status == 503 and time.monotonic() < until:
            status, retry_after = await self.ask(f"POST /api/v1/tournaments/{tournament}/check-in", token)
            await asyncio.sleep(retry_after)

    async def ask(self, line, token=None):
        """The status, and any Retry-After."""
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(self.site.url).port)
        signed = f"Authorization: Bearer {token}\r\n" if token else ""
        writer.write(f"{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{signed}\r\n".encode())
        head = (await reader.read()).partition(b"\r\n\r\n")[0].decode()
        writer.close()
        status, retry_after = int(head.split()[1]), re.search(r"retry-after: (\d+)", head)
        self.statuses.append(status)
        return status, int(retry_after[1]) if retry_after else 0

    def measure(self, title, work, at_most=None):
        self.open_tables()
        with ThreadPoolExecutor() as threads:
            working = threads.submit(timed, work)
            sampling = threads.submit(self.peak_memory, working)
            waits = self.play_until(working)
        (seconds, _), (peak, process) = working.result(), sampling.result()
        figure, p99 = self.report.figure, 1_000 * percentile(waits, 99)
        figure(title, seconds, "s", at_most=at_most)
        figure(f"  The bystander's p99, of {len(waits):,} moves", p99, "ms", at_most=250)
        figure("  The slowest move", 1_000 * max(waits), "ms")
        figure(f"  Peak memory of the largest process so far: {process}", peak / 1e6, "MB", at_most=500)

    def play_until(self, working):
        """The seconds of each start and action that the bystander sent."""
        waits, send = [], self.bystander.send

        def timed_send(*request):
            is_meanwhile = not working.done()
            seconds, response = timed(lambda: send(*request))
            if is_meanwhile:
                waits.append(seconds)
                time.sleep(0.05)
            return response

        self.bystander.send = timed_send
        while not working.done():
            self.bystander.play(self.duels.pop())
        self.bystander.send = send
        return waits

    def peak_memory(self, working):
        """Bytes, and whose. Linux keeps each process's peak, so a short one is not missed between samples."""
        peak = (0, "")
        while True:
            is_done = bool(wait([working], SAMPLE_SECONDS).done)
            for pid, name in self.processes.items():
                with suppress(OSError):
                    if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
                        peak = max(peak, (1_024 * int(found[1]), name))
            if is_done:
                return peak
