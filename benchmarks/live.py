"""How soon an action reaches 500 watchers, and what 2,000 open streams cost the server."""

import asyncio
import resource
import statistics
import time
from urllib.parse import urlsplit

from benchmarks.harness import Report, busy_seconds, new_site

WATCHERS, STREAMS, DUELS_WATCHED = 500, 2_000, 2
SIGNED_IN = 500
IDLE_SECONDS = 5


class Stream:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    @classmethod
    async def open(cls, site, path, token=None):
        stream = cls(*await asyncio.open_connection("127.0.0.1", urlsplit(site.url).port))
        signed = f"Authorization: Bearer {token}\r\n" if token else ""
        stream.writer.write(f"GET /api/v1{path} HTTP/1.1\r\nHost: localhost\r\n{signed}\r\n".encode())
        assert b" 200 " in await stream.reader.readline()
        await stream.reached(b"\ndata: ")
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


async def measure(site, report, player, duels, crowd):
    async def watch(path, count):
        return await asyncio.gather(*(Stream.open(site, path) for _ in range(count)))

    async def time_actions(watchers, duel, title):
        found = await delays(watchers, player, duel)
        report.figure(f"{title}, median of {len(found)}", statistics.median(found) * 1_000, "ms")
        report.figure(f"{title}, worst", max(found) * 1_000, "ms", at_most=1_000)

    for stream in await watch(f"/duels/{duels[0]}/live", 50):  # starts every thread that the server has
        stream.writer.close()
    before = usage(site)
    first = await watch(f"/duels/{duels[0]}/live", WATCHERS)
    await time_actions(first, duels[0], f"An action reaches {WATCHERS} watchers")

    second = await watch(f"/duels/{duels[1]}/live", WATCHERS)
    others = await asyncio.gather(
        *(Stream.open(site, "/me/live", token) for token, _ in crowd),
        *(Stream.open(site, f"/duels/{duel}/live", token) for token, duel in crowd),
    )
    streams = [*first, *second, *others]
    assert len(streams) == STREAMS
    [web] = site.children("web")
    busy = busy_seconds(web)
    await asyncio.sleep(IDLE_SECONDS)
    busy = busy_seconds(web) - busy
    await time_actions(second, duels[1], f"The same with {STREAMS:,} streams open")
    names = (("Threads", ""), ("Database connections", ""), ("Memory", "MiB"))
    for (name, unit), then, now in zip(names, before, usage(site), strict=True):
        report.figure(f"{name} before", then, unit)
        report.figure(f"{name} with {STREAMS:,} streams", now, unit, at_most=None if unit else then)
    report.figure(f"Processor time with {STREAMS:,} quiet streams", 100 * busy / IDLE_SECONDS, "% of one")
    assert not any(stream.reader.at_eof() for stream in streams)
    for stream in streams:
        stream.writer.close()


def main():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (2 * STREAMS, hard))
    report = Report()
    with new_site() as site:
        from duels.players import accounts, tokens
        from duels.services import tables
        from ledger.locks import writing

        with writing():
            players = accounts.create_players(usernames=[f"p{number}" for number in range(SIGNED_IN)])
            crowd = [(tokens.issue(p), tables.open_table(player=p, opponent=None).id) for p in players]
        site.serve(DUELS_RATE_LIMITS="off")  # one address may hold only 1,000 streams
        ada, bob = site.players("ada", "bob")
        duels = [ada.open(against=bob) for _ in range(DUELS_WATCHED)]
        for duel in duels:
            ada.leave(duel)
        asyncio.run(asyncio.wait_for(measure(site, report, bob, duels, crowd), 300))
    report.finish()


if __name__ == "__main__":
    main()
