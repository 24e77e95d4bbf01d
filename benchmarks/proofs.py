"""How fast a whole Swiss is verified from its proof file, and in how much memory.

python -m benchmarks.proofs [--players 1024]

The hard case: every duel is played out and rated, and each result is recorded by a command of its own.
"""

import argparse
import json
import random
import secrets
from datetime import timedelta

from benchmarks.audit import watch
from benchmarks.harness import Report, new_site, sized, timed

ID = "provedswiss"
RUNS = sized(3, tiny=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=sized(1_024, tiny=8))
    report = Report()
    with new_site() as site:
        duels = play(parser.parse_args().players)
        file = site.folder / "swiss.jsonl"
        seconds, peak = timed(lambda: download(site.serve(), file))
        site.kill()
        report.figure(f"The file of {duels:,} duels", file.stat().st_size / 1e6, "MB")
        report.figure("  its download, with the server's start", seconds, "s")
        report.figure("  the web process's peak memory", peak / 1e6, "MB")
        (site.folder / "site.pem").write_text(site.duelctl("key", "show")["public_key"])
        runs = [verify(site, file, duels) for _ in range(RUNS)]
        events, seconds, peak = map(max, zip(*runs, strict=True))
        report.figure(
            f"Verifying {events:,} events, slowest run", events / seconds, "events/s", at_least=20_000
        )
        report.figure("  peak memory", peak / 1e6, "MB", at_most=300)
    report.finish()


def download(site, file):
    [web], peak = site.children("web"), 0
    with (
        site.http.stream("GET", f"{site.url}/api/v1/tournaments/{ID}/proof") as answer,
        file.open("wb") as out,
    ):
        for chunk in answer.iter_bytes(2**20):
            out.write(chunk)
            peak = max(peak, web.memory_info().rss)
    return peak


def verify(site, file, duels):
    """The whole command, its start included."""
    command = ("tournament", "verify", file, "--key", "site.pem", "--json")
    with (site.folder / "verify.json").open("w+") as out:
        seconds, (peak, _) = timed(lambda: watch(site.spawn(*command, stdout=out)))
        out.seek(0)
        found = json.load(out)
    assert (found["status"], found["duels"]) == ("finished", duels), found
    return found["events"], seconds, peak


def play(size):
    """By the pure rules, and written in bulk. Returns the number of duels."""
    from benchmarks import history
    from duels.players import accounts
    from duels.rules.commands import Open
    from duels.rules.settings import Rules
    from ledger import clock, store
    from ledger.locks import writing
    from tournaments.projections import TOURNAMENTS
    from tournaments.rules import commands, creation, director, draw, events
    from tournaments.rules.audit.outcomes import report_of
    from tournaments.rules.parsing import parse

    players = tuple(player.pk for player in accounts.create_players(usernames=[f"p{n}" for n in range(size)]))
    now, chance, seed = clock.now() - timedelta(days=1), random.Random(1), secrets.token_bytes(32)
    definition = parse({"name": "Open", "stages": [{"format": "swiss"}]})
    first = creation.first_events(events.TournamentCreated(ID, now, definition, None, None), seed)
    rules, standing, played = definition.duel_rules(Rules()), history.ratings_of(players), 0

    def do(command):
        nonlocal now
        now += timedelta(seconds=1)
        decided = director.decide(head.state, command, now)
        head.append(decided, now)
        return decided

    with writing():
        store.create(TOURNAMENTS, ID, first, now)
        head = store.lock(TOURNAMENTS, ID)
        do(commands.Enter(players, by_staff=True))
        do(commands.Start(draw.order(head.state, commands.Draw(seed)), draw=commands.Draw(seed)))
        while head.state.status == "running":
            do(commands.PairRound())
            duels = []
            for assigned in do(commands.OpenDuels(tuple(store.new_id() for _ in range(size // 2)))):
                pair = head.state.matches[assigned.match].players
                opening = Open(assigned.duel, rules, pair, rated=True, tournament=ID)
                duels.append(history.PlayedDuel(opening, now, standing, chance))
            history.write(duels)
            for duel in duels:
                do(commands.Record((report_of(duel.state, len(duel.records), duel.records[-1].hash),)))
            played += len(duels)
    return played


if __name__ == "__main__":
    main()
