"""Shifts. Each test's own work ends the shift, so that none depends on how long anything takes."""

import threading

import pytest
from celery.signals import worker_shutting_down
from django.db import OperationalError

from duels.services import ticks

EVERY = 0.001


@pytest.fixture(autouse=True)
def _long_shifts(monkeypatch):
    monkeypatch.setattr(ticks, "SHIFT_SECONDS", 600)
    monkeypatch.setattr(ticks, "_stopping", threading.Event())


def stop_worker():
    worker_shutting_down.send(sender="worker", sig="SIGTERM", how="Warm", exitcode=0)


def nothing():
    pass


def shift_that_does(*steps):
    """With the steps that it has yet to take, one at each look. It is stopped if it looks once too often."""
    left = [*steps, stop_worker]

    def work():
        left.pop(0)()

    return ticks.Shift(work), left


def test_a_message_with_no_pace_is_one_look():
    shift, left = shift_that_does(nothing, nothing)
    shift.run()
    assert left == [nothing, stop_worker]


def test_one_tick_makes_many_looks_until_the_worker_stops():
    shift, left = shift_that_does(nothing, nothing, stop_worker, nothing)
    shift.run(EVERY)
    assert left == [nothing, stop_worker]


def test_a_further_tick_moves_the_shifts_end_and_starts_no_second_look(monkeypatch):
    def last_tick():
        monkeypatch.setattr(ticks, "SHIFT_SECONDS", 0)
        shift.run(EVERY)
        shift.run()

    shift, left = shift_that_does(nothing, last_tick)
    shift.run(EVERY)
    assert left == [stop_worker]

    monkeypatch.setattr(ticks, "SHIFT_SECONDS", 600)
    shift.run(EVERY)
    assert left == []


@pytest.mark.parametrize(
    ("error", "logged"),
    [(ValueError("a bug"), "work failed."), (OperationalError("database is locked"), "work must wait")],
)
def test_a_look_that_fails_is_logged_and_the_shift_goes_on(committing_db, caplog, error, logged):
    def fail():
        raise error

    shift, left = shift_that_does(fail)
    shift.run(EVERY)
    assert left == []
    assert logged in caplog.text
