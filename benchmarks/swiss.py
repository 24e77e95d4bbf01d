"""A Swiss of 4,096: pairing, opening its duels beside other players, and growth from 400."""

import random
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from benchmarks.harness import Report, new_site, timed

FIELD, SMALL_FIELD = 4_096, 400
rng = random.Random(1)


def slowest_pairing():
    """Over every round of a whole tournament with random results, by the rules alone."""
    from tests.tournaments.rules.hall import SWISS, Hall
    from tournaments.rules import commands, director

    hall, slowest = Hall(FIELD, SWISS), 0
    while hall.playing:
        scores = [(rng.randrange(20), rng.randrange(20)) for _ in hall.playing]
        reports = (
            commands.DuelReport(m.open_duel, pair) for m, pair in zip(hall.playing, scores, strict=True)
        )
        hall.apply(director.decide(hall.t, commands.Record(tuple(reports)), hall.now))
        seconds, events = timed(lambda: director.decide(hall.t, commands.PairRound(), hall.now))
        hall.apply(events)
        hall.wait(0)
        slowest = max(slowest, seconds)
    return slowest


def after_round_one(players):
    """A paused tournament whose first round has really been played, and whose second is not yet paired."""
    from duels.players import accounts
    from duels.rules.game import Move
    from duels.services import games
    from ledger.locks import writing
    from tournaments import selectors
    from tournaments.services import entries, progress, rulings, setup

    tournament = setup.create(fields={"name": "Open", "stages": [{"format": "swiss"}]}, by=None)
    field = {p.pk: p for p in accounts.create_players(usernames=[f"{tournament}{n}" for n in range(players)])}
    entries.enter(tournament_id=tournament, players=list(field.values()), by=None)
    setup.start(tournament_id=tournament, by=None)
    progress.move_all_on()
    rulings.pause(tournament_id=tournament, by=None)
    with writing():  # one transaction, only to make this setting up quicker
        for match in selectors.state(tournament).matches.values():
            for player in map(field.get, match.players):
                games.start(duel_id=match.open_duel, player=player)
                for move in (Move("deal", (10 * rng.randint(1, 20), 0, 0)), Move("leave")):
                    games.act(duel_id=match.open_duel, player=player, move=move)
    progress.move_all_on()
    return tournament


def round_two_here(players, trace):
    """Seconds, or with `trace` peak bytes, to pair it and open its duels in this process."""
    from tournaments.services import progress, rulings

    rulings.resume(tournament_id=after_round_one(players), by=None)
    if not trace:
        return timed(progress.move_all_on)[0]
    tracemalloc.start()
    progress.move_all_on()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(trace):
    small, big = (round_two_here(players, trace) for players in (SMALL_FIELD, FIELD))
    return big / small


def round_two_on_a_server(site):
    """Seconds until the worker has opened every duel, and the slowest answer that another player got."""
    from tournaments.models import OpenDuel
    from tournaments.services import rulings

    tournament = after_round_one(FIELD)
    pair = site.players("bystander", "opponent")
    site.serve(processes=2)
    waits, done = [], threading.Event()

    def play_a_duel():
        duel = pair[0].open(pair[1])
        for player in pair:
            player.play(duel)

    def timed_send(send, *request):
        seconds, response = timed(lambda: send(*request))
        waits.append(seconds)
        time.sleep(0.02)
        return response

    def keep_playing():
        while not done.is_set():
            play_a_duel()

    play_a_duel()  # to warm up
    for player in pair:
        player.send = partial(timed_send, player.send)
    with ThreadPoolExecutor() as threads:
        playing = threads.submit(keep_playing)
        try:
            rulings.resume(tournament_id=tournament, by=None)
            began, opened = time.perf_counter(), OpenDuel.objects.filter(tournament=tournament)
            while opened.count() < FIELD // 2 and time.perf_counter() < began + 300:
                time.sleep(0.1)
            seconds = time.perf_counter() - began
        finally:
            done.set()
        playing.result()  # players who had stopped on an error would have seen no delay
    return seconds, max(waits)


def main():
    report = Report()
    with new_site() as site:
        report.figure("Slowest of the pairings of 4,096", slowest_pairing(), "s", at_most=1)
        # The small round takes a fraction of a second, so one timing of it is noisy.
        for what, trace, runs in (("Time", False, 3), ("Peak memory", True, 1)):
            ratio = median(growth(trace) for _ in range(runs))
            report.figure(f"{what} to pair and open a round, 4,096 against 400", ratio, "times", at_most=15)
        seconds, slowest = round_two_on_a_server(site)
        report.figure("Round paired and its 2,048 duels open", seconds, "s", at_most=20)
        report.figure("Slowest answer to another player meanwhile", slowest * 1_000, "ms", at_most=500)
    report.finish()


if __name__ == "__main__":
    main()
