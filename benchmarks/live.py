"""How soon an action reaches 500 watchers, and what 10,000 open streams cost the server."""

import asyncio
import os
import resource
import statistics
import time
from urllib.parse import urlsplit

import psutil

from benchmarks.harness import Report, busy_seconds, new_site, sized

WATCHERS, STREAMS = sized((500, 10_000), tiny=(5, 20))
QUIET_SECONDS = sized(30, tiny=1)  # two whole rounds of pings
OPENING_AT_ONCE = 100


class Stream:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    @classmethod
    async def open(cls, site, path, token=None):
        stream = cls(*await asyncio.open_connection("127.0.0.1", urlsplit(site.url).port))
        signed = f"Authorization: Bearer {token}\r\n" if token else ""
        stream.writer.write(f"GET /api/v1{path} HTTP/1.1\r\nHost: localhost\r\n{signed}\r\n".encode())
        assert b" 200 " in await stream.reader.readline()
        await stream.reached(b"event: duel\ndata: ")
        return stream

    async def reached(self, text):
        await self.reader.readuntil(text)
        return time.perf_counter()


async def delays(watchers, player, duel):
    """For each action of a public game, the seconds from sending it until the last watcher has it."""
    game, found = await asyncio.to_thread(player.start, duel), []
    while game["legal"]:
        await asyncio.sleep(0.2 * (len(found) * 0.618 % 1))  # or each would meet the poller at the same point
        action = {"betting": "deal", "insurance": "decline", "playing": "stand"}[game["phase"]]
        step = f'"step":{game["step"] + 1},'.encode()
        arrivals = asyncio.gather(*(watcher.reached(step) for watcher in watchers))
        began = time.perf_counter()
        bets = [10, 10, 10] if action == "deal" else None
        game = await asyncio.to_thread(player.act, duel, action, bets=bets)
        found.append(max(await asyncio.wait_for(arrivals, 10)) - began)
    return found


def database_connections(site, web):
    if url := site.env.get("DATABASE_URL"):
        port = urlsplit(url).port or 5432
        return sum(1 for found in web.net_connections() if found.raddr and found.raddr.port == port)
    return sum(1 for file in web.open_files() if file.path.endswith(".sqlite3-wal"))


def usage(site):
    [web] = site.children("web")
    return web.num_threads(), database_connections(site, web), web.memory_info().rss / 2**20


def database_processes():
    """Those that serve this site, if they are on this machine."""
    from ledger import sql

    serving = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
    pids = [pid for (pid,) in sql.execute(serving)] if sql.is_postgresql() else []
    return [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]


async def shares_of_a_core(*groups):
    before = [sum(map(busy_seconds, group)) for group in groups]
    await asyncio.sleep(QUIET_SECONDS)
    after = [sum(map(busy_seconds, group)) for group in groups]
    return [100 * (now - then) / QUIET_SECONDS for then, now in zip(before, after, strict=True)]


async def measure(site, report, player, duels, crowd):
    opening = asyncio.Semaphore(OPENING_AT_ONCE)

    async def open(path, token=None):
        async with opening:
            return await Stream.open(site, path, token)

    async def watch(duel, count):
        return await asyncio.gather(*(open(f"/duels/{duel}/live") for _ in range(count)))

    async def time_actions(watchers, duel, title):
        found = await delays(watchers, player, duel)
        report.figure(f"{title}, median of {len(found)}", statistics.median(found) * 1_000, "ms", at_most=60)
        report.figure(f"{title}, worst", max(found) * 1_000, "ms", at_most=1_000)

    def as_a_page(token, duel):
        return open(f"/live?duel={duel}&me=1&lobby=1", token)

    def close(streams):
        for stream in streams:
            stream.writer.close()

    close(await asyncio.gather(*(as_a_page(*each) for each in crowd[:50])))  # starts every thread
    first = await watch(duels[0], WATCHERS)
    before = usage(site)
    await time_actions(first, duels[0], f"An action reaches {WATCHERS} watchers")
    close(first)

    second = await watch(duels[1], WATCHERS)
    streams = [*second, *await asyncio.gather(*(as_a_page(*each) for each in crowd))]
    assert len(streams) == STREAMS
    await asyncio.sleep(QUIET_SECONDS / 6)
    web, database = await shares_of_a_core(site.children("web"), await asyncio.to_thread(database_processes))
    report.figure(f"The web process, with {STREAMS:,} quiet streams", web, "% of a core", at_most=5)
    report.figure("  the database server meanwhile", database, "% of a core")
    await time_actions(second, duels[1], f"An action, with {STREAMS:,} streams open")
    names = (("Threads", ""), ("Database connections", ""), ("Memory", "MiB"))
    for (name, unit), then, now in zip(names, before, usage(site), strict=True):
        report.figure(f"{name} with {WATCHERS} streams", then, unit)
        report.figure(f"{name} with {STREAMS:,} streams", now, unit, at_most=None if unit else then)
    assert not any(stream.reader.at_eof() for stream in streams)
    close(streams)


def main():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    os.environ["DUELS_START_SECONDS"] = "3600"  # so that no table lapses
    report = Report()
    with new_site() as site:
        from duels.players import accounts, tokens
        from duels.services import tables
        from ledger.locks import writing

        with writing():
            players = accounts.create_players(
                usernames=[f"p{number}" for number in range(STREAMS - WATCHERS)]
            )
            crowd = [(tokens.issue(p), tables.open_table(player=p, opponent=None).id) for p in players]
        site.serve(DUELS_RATE_LIMITS="off")  # one address may hold only 1,000 streams
        ada, bob = site.players("ada", "bob")
        duels = [ada.open(against=bob) for _ in range(2)]
        for duel in duels:
            ada.leave(duel)
        asyncio.run(asyncio.wait_for(measure(site, report, bob, duels, crowd), 900))
    report.finish()


if __name__ == "__main__":
    main()
