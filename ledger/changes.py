"""Telling other processes what has changed, by PostgreSQL's NOTIFY, so that they need not keep looking.

A topic is a short text with no space, such as a stream's id. It is only a hint, and a kill can lose it.
It is sent after the commit: a transaction that notifies holds a lock of the whole server until it is on disk.
"""

import select
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import connection, transaction

from ledger import postgresql, sql

EVERYTHING = "*"
GATHER_SECONDS = 0.02
SILENCE_SECONDS = 10
_CHANNEL = "ledger_changes"
_TOPICS_PER_NOTICE = 180  # a notice holds 8,000 bytes


class _Uncommitted(threading.local):
    """Those of a transaction that is rolled back go out with the next, which does no harm."""

    def __init__(self) -> None:
        self.topics: set[str] = set()


class _Gatherer:
    """Sends the topics of all a process's threads together, so that no request waits for that."""

    def __init__(self) -> None:
        self._topics: set[str] = set()
        self._arrival = threading.Condition()
        threading.Thread(target=self._send_for_ever, name="changes", daemon=True).start()

    def add(self, topics: Iterable[str]) -> None:
        with self._arrival:
            self._topics.update(topics)
            self._arrival.notify()

    def _send_for_ever(self) -> None:
        while True:
            with self._arrival:
                self._arrival.wait_for(lambda: self._topics)
            # By the clock, so that a step of a hidden game does not shift what is sent after it.
            time.sleep(-time.monotonic() % GATHER_SECONDS)
            with self._arrival:
                topics, self._topics = self._topics, set()
            if not _send(topics):
                self.add([EVERYTHING])
                time.sleep(1)


_uncommitted = _Uncommitted()
_gatherer: _Gatherer | None = None


def announce(topics: Iterable[str]) -> None:
    if sql.is_postgresql():
        _uncommitted.topics.update(topics)
        transaction.on_commit(_hand_over)


def gather_from_now() -> None:
    """For a web process or a worker. It begins with everything, since it may replace one that was killed."""
    global _gatherer
    if sql.is_postgresql() and not _gatherer:
        _gatherer = _Gatherer()
        _gatherer.add([EVERYTHING])


def listen() -> Iterator[list[str]]:
    """For as long as this thread's connection lasts. It yields nothing on SQLite, or behind a pooler."""
    if not sql.is_postgresql():
        return
    connection.ensure_connection()
    driver = connection.connection
    if postgresql.is_pooled(driver):
        return
    with connection.wrap_database_errors:
        driver.execute(f"LISTEN {_CHANNEL}")
        socket = select.poll()
        socket.register(driver.fileno(), select.POLLIN)
        yield [EVERYTHING]  # which may have changed until now
        while True:
            for notice in driver.notifies(timeout=0):  # its own waiting wakes ten times a second
                yield notice.payload.split()
            if not socket.poll(1_000 * SILENCE_SECONDS):
                driver.execute("SELECT")  # or a connection that has died would pass for a quiet site


def _hand_over() -> None:
    topics, _uncommitted.topics = _uncommitted.topics, set()
    if topics:
        (_gatherer.add if _gatherer else _send)(topics)


def _send(topics: Collection[str]) -> bool:
    """It never raises, since the change that it tells of has been made."""
    listed = list(topics)
    try:
        for start in range(0, len(listed), _TOPICS_PER_NOTICE):
            notice = " ".join(listed[start : start + _TOPICS_PER_NOTICE])
            sql.execute("SELECT pg_notify(?, ?)", [_CHANNEL, notice])
    except DatabaseError:
        with suppress(DatabaseError):
            connection.close_if_unusable_or_obsolete()
        return False
    return True
