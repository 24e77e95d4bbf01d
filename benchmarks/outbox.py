"""How soon a result reaches a webhook, and what receivers that hang cost the players."""

import argparse
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks import load
from benchmarks.actions import CONNECTIONS, flat_out, megabytes
from benchmarks.harness import Report, new_site, percentile, sized
from tests.outbox.receivers import HANG, Receiver

HANGING = sized(20, tiny=2)
RESULTS, HALF_LOAD_SECONDS = sized((100, 40), tiny=(3, 2))


def seconds_to_arrive(receiver, ada, bob, count):
    """From just before the action that ends a duel, at a random moment between the worker's runs."""
    rng, ended = random.Random(0), {}
    for _ in range(count):
        duel = ada.open(against=bob)
        ada.leave(duel)
        bob.start(duel)
        time.sleep(rng.random() / 2)
        ended[duel] = time.monotonic()
        bob.act(duel, "leave")
    time.sleep(10)
    arrived = {request.json["data"]["id"]: request.at for request in reversed(receiver.accepted)}
    return [arrived[duel] - at for duel, at in ended.items()]


def speeds(tables, seconds, rounds):
    """The mean speed without the webhooks and with them, in turn on one site. Their backlog only grows."""
    from ledger.locks import writing
    from ledger.outbox.models import Webhook

    runs = {False: [], True: []}
    flat_out(tables, seconds)  # to warm up
    for number in range(rounds):
        for enabled in (False, True) if number % 2 else (True, False):
            with writing():
                Webhook.objects.update(enabled=enabled)
            runs[enabled].append(flat_out(tables, seconds))
    with writing():
        Webhook.objects.update(enabled=True)
    return [load.Speed(*map(statistics.fmean, zip(*each, strict=True))) for each in runs.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=sized(12, tiny=2), help="length of one run")
    parser.add_argument("--rounds", type=int, default=sized(6, tiny=1), help="runs of each case")
    options, report = parser.parse_args(), Report()
    with new_site() as site, Receiver(HANG) as hanging, Receiver() as receiver:
        site.serve(processes=2, DUELS_WEBHOOKS_PRIVATE="on")
        [olga], (ada, bob) = site.players("olga", staff=True), site.players("ada", "bob")
        tables = load.tables_for(site.url, site.players(*(f"player{n}" for n in range(2 * CONNECTIONS))))
        for _ in range(HANGING):
            olga.post("/webhooks", {"url": hanging.url})
        free, burdened = speeds(tables, options.seconds, options.rounds)
        report.figure("Actions with no webhook", free.actions, "a second")
        slower = 100 * (1 - burdened.actions / free.actions)
        report.figure(f"  slower while {HANGING} hang", slower, "%", at_most=10)
        report.figure("  requests left hanging", len(hanging.requests), at_least=HANGING * options.rounds)

        olga.post("/webhooks", {"url": receiver.url})
        with ThreadPoolExecutor() as threads:
            playing = threads.submit(load.paced, tables, HALF_LOAD_SECONDS, free.requests / 2)
            waits = seconds_to_arrive(receiver, ada, bob, RESULTS)
            playing.result()
        report.figure("A result's way to another, at half load", percentile(waits, 50), "s", at_most=2)
        report.figure("  slowest", max(waits), "s")
        report.figure("Memory of the whole server", megabytes(site), "MB", at_most=500)
    report.finish()


if __name__ == "__main__":
    main()
