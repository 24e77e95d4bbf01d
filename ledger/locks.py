"""Transactions and locks that mean the same on SQLite and PostgreSQL.

Take locks in this order: confirmation, schedule, tournaments by id, arena, a player's seats, a rematch or a
pair in quick match, duels by id, ratings by player id.
"""

import fcntl
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from django.conf import settings
from django.db import OperationalError, connection, transaction

from ledger import sql

# A reader holds up nobody, so it may think for as long as it likes between queries, as an audit does.
_BEGIN_SNAPSHOT = (
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0"
)
_is_reading = ContextVar("is_reading", default=False)
_next_writer = threading.Lock()
TURNS = 64


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that writes. On SQLite it is the only one, so it holds every lock at once."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with _writers_queue(), transaction.atomic():
            yield
    else:
        with transaction.atomic():
            yield


@contextmanager
def reading() -> Iterator[None]:
    """Several queries that all see one moment, and hold up no writer."""
    if connection.in_atomic_block or _is_reading.get():
        yield
        return
    # Not `atomic`, which on SQLite would begin as a writer.
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else _BEGIN_SNAPSHOT)
        _is_reading.set(True)
        try:
            yield
        finally:
            _is_reading.set(False)
            cursor.execute("ROLLBACK")


def allow_long_pauses() -> None:
    """For a replay or an audit, which PostgreSQL would take for a writer that is stuck."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")


def lock_name(name: str, *, shared: bool = False) -> None:
    """Lock something that has no row of its own, until the transaction ends. Sharers keep out only others."""
    assert connection.in_atomic_block
    if sql.is_postgresql():
        function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        sql.execute(f"SELECT {function}(?::bigint)", [zlib.crc32(name.encode())])


def lock_first_free(names: Sequence[str]) -> str | None:
    """The same for the first of these that nobody else holds, which it gives. It never waits."""
    assert connection.in_atomic_block
    if not (names and sql.is_postgresql()):
        return names[0] if names else None
    by_key = {zlib.crc32(name.encode()): name for name in names}
    statement = "SELECT key FROM unnest(?::bigint[]) key WHERE pg_try_advisory_xact_lock(key) LIMIT 1"
    return next((by_key[key] for (key,) in sql.execute(statement, [sql.array(list(by_key))])), None)


@contextmanager
def file_lock(name: str) -> Iterator[None]:
    """Wait for a lock shared by every process that uses this data folder."""
    with open(settings.DATA_DIR / f"{name}.lock", "ab", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def turn_at(stream: str) -> Iterator[None]:
    """For deciding outside a transaction, so that no other process here changes the stream meanwhile.

    It only saves wasted work: the version is checked under the real lock. So one who waits too long goes on.
    """
    folder = settings.DATA_DIR / "turns"
    folder.mkdir(exist_ok=True)
    with open(
        folder / f"{zlib.crc32(stream.encode(errors='replace')) % TURNS}.lock", "ab", buffering=0
    ) as file:
        # Within a transaction, whoever has the turn may be waiting for us.
        tries = 1 if connection.in_atomic_block else 100 * settings.LOCK_TIMEOUT_SECONDS
        for _ in range(int(tries)):
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(0.01)
        yield


@contextmanager
def _writers_queue() -> Iterator[None]:
    # SQLite's own waiting sleeps and retries, which starves the unlucky. A file lock wakes the next at once.
    if not _next_writer.acquire(timeout=settings.LOCK_TIMEOUT_SECONDS):
        raise OperationalError("Timed out waiting for other writers.")
    try:
        with file_lock("writer"):
            yield
    finally:
        _next_writer.release()
