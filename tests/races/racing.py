"""Forcing a race: every racer is held between reading the state and writing, for as long as locks allow."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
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


@contextmanager
def locks_off():
    """For the controls, which show that these races can be lost."""
    options = {"transaction_mode": "DEFERRED"} if connection.vendor == "sqlite" else {}
    with (
        mock.patch.object(store, "_for_update", return_value=""),
        mock.patch.object(locks, "_writers_queue", transaction.atomic),
        mock.patch("duels.services.writer.lock_name"),
        mock.patch.dict(connection.settings_dict["OPTIONS"], options),
    ):
        yield
