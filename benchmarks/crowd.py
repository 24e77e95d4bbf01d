"""A player in a duel of their own, while a crowd reads or checks in to a Swiss of 4,096."""

import asyncio
import random
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from urllib.parse import urlsplit

from benchmarks.harness import Report, new_site, percentile, timed

FIELD = 4_096
READERS, READING_SECONDS, PAUSE_SECONDS = 16, 30, 2
CHECK_INS, MAX_CHECK_IN_SECONDS = 1_000, 240
BYSTANDERS_DUELS = 400
rng = random.Random(1)


def in_its_last_round():
    """The earlier rounds are played by the rules alone, with random results. Its players have ids from 1."""
    from django.utils import timezone

    from ledger import store
    from ledger.locks import writing
    from tests.tournaments.rules.hall import NOTE, SWISS, Hall
    from tournaments.projections import TOURNAMENTS
    from tournaments.rules import commands

    hall = Hall(FIELD, SWISS)
    while hall.playing[0].round < hall.t.stage.rounds:
        scores = ((rng.randrange(20), rng.randrange(20)) for _ in count())
        hall.do(commands.Record(tuple(map(commands.DuelReport, (m.open_duel for m in hall.playing), scores))))
    hall.do(commands.Pause(NOTE))
    with writing():
        store.create(TOURNAMENTS, hall.t.id, hall.events, timezone.now())
    return hall.t.id


def checking_in(players):
    from django.utils import timezone

    from tournaments.services import entries, setup

    starts_at = timezone.now() + timedelta(hours=1)
    fields = {
        "name": "Open",
        "stages": [{"format": "swiss"}],
        "starts_at": starts_at,
        "check_in_minutes": 120,
    }
    tournament = setup.create(fields=fields, by=None)
    entries.enter(tournament_id=tournament, players=players, by=None)
    return tournament


async def ask(site, line, token=None):
    """The status, and any Retry-After."""
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(site.url).port)
    signed = f"Authorization: Bearer {token}\r\n" if token else ""
    writer.write(f"{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{signed}\r\n".encode())
    head = (await reader.read()).partition(b"\r\n\r\n")[0].decode()
    writer.close()
    return int(head.split()[1]), int(head.partition("retry-after: ")[2][:1] or 0)


async def read_standings(site, tournament, statuses):
    until = time.monotonic() + READING_SECONDS
    while time.monotonic() < until:
        statuses.append((await ask(site, f"GET /api/v1/tournaments/{tournament}/standings"))[0])
        await asyncio.sleep(PAUSE_SECONDS)


async def check_in(site, tournament, token, statuses):
    """It obeys Retry-After."""
    status, until = 503, time.monotonic() + MAX_CHECK_IN_SECONDS
    while status == 503 and time.monotonic() < until:
        status, wait = await ask(site, f"POST /api/v1/tournaments/{tournament}/check-in", token)
        statuses.append(status)
        await asyncio.sleep(wait)


def beside_a_player(player, duels, crowd):
    """The seconds that the crowd took, and those of each start and action that the player sent meanwhile."""
    waits, send = [], player.send

    def timed_send(*request):
        seconds, response = timed(lambda: send(*request))
        waits.append(seconds)
        time.sleep(0.05)
        return response

    async def gather():
        await asyncio.gather(*crowd)

    player.send = timed_send
    with ThreadPoolExecutor() as threads:
        coming = threads.submit(timed, lambda: asyncio.run(gather()))
        while not coming.done():
            player.play(duels.pop())
    player.send = send
    return coming.result()[0], waits


def main():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4 * CHECK_INS, hard))
    report = Report()
    with new_site() as site:
        from duels.players import accounts, tokens
        from duels.services import tables
        from ledger.locks import writing

        field = accounts.create_players(usernames=[f"p{number}" for number in range(FIELD)])
        big, coming = in_its_last_round(), checking_in(field)
        [player] = site.players("bystander")
        with writing():
            crowd = [tokens.issue(entrant) for entrant in field[:CHECK_INS]]
            duels = [tables.open_table(player=accounts.find(player.name)).id for _ in range(BYSTANDERS_DUELS)]
        site.serve(processes=2)
        player.play(duels.pop())  # to warm up

        reads, check_ins = [], []
        for title, statuses, requests in (
            (f"{READERS} readers", reads, (read_standings(site, big, reads) for _ in range(READERS))),
            (f"{CHECK_INS:,} check-ins", check_ins, (check_in(site, coming, t, check_ins) for t in crowd)),
        ):
            seconds, waits = beside_a_player(player, duels, requests)
            assert set(statuses) <= {200, 503}, set(statuses)
            p99 = 1_000 * percentile(waits, 99)
            report.figure(f"Beside {title}, p99 of {len(waits):,} moves", p99, "ms", at_most=250)
            report.figure("  The slowest move", 1_000 * max(waits), "ms")
            report.figure(f"  The crowd's requests that were served, in {seconds:.0f} s", statuses.count(200))
            report.figure("  Those that got a 503", statuses.count(503))
    report.finish()


if __name__ == "__main__":
    main()
