"""Celery tasks that beat sends over and over, and that find their own work in the database.

A message costs Celery far more than a look for work costs a task. So a tick starts a shift, in which the task
looks many times, and each further tick makes that shift longer.
"""

import functools
import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from celery import shared_task
from celery.signals import worker_shutting_down
from django.db import Error as DatabaseError
from django.db import connection

from ledger import clock
from ledger.database import is_database_away

TICK_SECONDS = 3  # well under a gap's five, so that a worker that is quickly replaced leaves none
SHIFT_SECONDS = 2 * TICK_SECONDS + 1  # so that one lost tick delays nothing
_SAME_MOMENT_SECONDS = 0.1

logger = logging.getLogger(__name__)
_stopping = threading.Event()
_clock_checked_at = 0.0


def tick(work: Callable[[], None]) -> Any:
    """A task that looks for work `every` so many seconds for a shift, or else once."""
    shift = Shift(work)

    @functools.wraps(work)
    def run(every: float | None = None) -> None:
        shift.run(every)

    return shared_task(run)


class Shift:
    """One task's looks for work in this process. They never overlap, so a slow task takes only one thread."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._running = threading.Lock()
        self._ends_at = 0.0

    def run(self, every: float | None = None) -> None:
        if every:
            self._ends_at = time.monotonic() + SHIFT_SECONDS
        if not self._running.acquire(blocking=False):
            return
        try:
            if every:
                self._repeat(every)
            else:
                self._look()
        finally:
            self._running.release()

    def _repeat(self, every: float) -> None:
        while time.monotonic() < self._ends_at and not _stopping.is_set():
            try:
                self._look()
            except Exception:
                logger.exception("%s failed.", self._work.__name__)
            _stopping.wait(every - time.monotonic() % every)  # by the clock, so work does not slow the pace

    def _look(self) -> None:
        try:
            _check_clock()
            self._work()
        except DatabaseError as error:
            connection.close()
            if not is_database_away(error):
                raise
            problem = str(error).partition("\n")[0]
            logger.warning("%s must wait for the database: %s", self._work.__name__, problem)


def _check_clock() -> None:
    """Once for all the tasks that look at the same moment."""
    global _clock_checked_at
    if time.monotonic() - _clock_checked_at > _SAME_MOMENT_SECONDS:
        _clock_checked_at = time.monotonic()
        clock.check()


def _end_shifts(**_: Any) -> None:
    """A worker that is told to stop waits for its tasks."""
    _stopping.set()


worker_shutting_down.connect(_end_shifts)
