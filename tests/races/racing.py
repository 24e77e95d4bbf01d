"""Forcing a race: every racer is held between reading the state and writing, for as long as locks allow."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from unittest import mock

from django.db import DatabaseError, connection, transaction

from duels.rules.refusals import Refusal
from ledger import locks, store

HOLD_SECONDS = 0.3


def race(*racers, hold=(store, "_append")):
    """How often each outcome came: "ok", a refusal's code, or "collision" for a database error."""
    gate, held = threading.Barrier(len(racers)), threading.Barrier(len(racers))
    original = getattr(*hold)

    def after_the_others(*args, **kwargs):
        with suppress(threading.BrokenBarrierError):  # which is what happens when a lock keeps them out
            held.wait(HOLD_SECONDS)
            held.abort()
        return original(*args, **kwargs)

    def run(racer):
        try:
            connection.ensure_connection()
            gate.wait()
            racer()
            return "ok"
        except Refusal as refusal:
            return refusal.code
        except DatabaseError:
            return "collision"
        finally:
            connection.close()

    with mock.patch.object(*hold, after_the_others), ThreadPoolExecutor(len(racers)) as threads:
        return Counter(threads.map(run, racers))


def overtake(first, second, *, at, afterwards=False, seconds=1):
    """Holds `first` at its call of `at` while `second` runs: to its end, unless a lock keeps it out."""
    original, running = getattr(*at), []

    def run_second():
        try:
            second()
        finally:
            connection.close()

    def let_past():
        if not running:
            running.append(None)  # before the other thread can get here
            running[0] = threads.submit(run_second)
            wait(running, seconds)

    def held(*args, **kwargs):
        if not afterwards:
            let_past()
        result = original(*args, **kwargs)
        let_past()
        return result

    with mock.patch.object(*at, held), ThreadPoolExecutor(1) as threads:
        first()
    running[0].result()


@contextmanager
def locks_off():
    """For the controls, which show that these races can be lost."""
    options = {"transaction_mode": "DEFERRED"} if connection.vendor == "sqlite" else {}
    with (
        mock.patch.object(store, "_for_update", return_value=""),
        mock.patch.object(locks, "_writers_queue", transaction.atomic),
        mock.patch("duels.services.tables.lock_name"),
        mock.patch("duels.services.seating.lock_name"),
        mock.patch("duels.services.seating.lock_first_free", lambda names: next(iter(names), None)),
        mock.patch.dict(connection.settings_dict["OPTIONS"], options),
    ):
        yield
