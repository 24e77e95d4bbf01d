"""Setting up a connection to PostgreSQL, whether it is direct or through a pooler such as PgBouncer.

A pooler gives each transaction whichever of the server's sessions is free. So behind one, nothing may be kept
in a session: no setting, no prepared statement, no cursor and no lock.
"""

import re
from functools import partial
from typing import Any, Self

import psycopg
from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from psycopg.pq import TransactionStatus

from ledger import prepared

_MAY_BE_IN_TRANSACTION = re.compile(r"[\s(]*(SELECT|INSERT|UPDATE|DELETE|WITH|BEGIN)\b", re.IGNORECASE)


def set_up(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor != "postgresql":
        return
    driver = connection.connection
    try:
        with connection.wrap_database_errors:
            # A pooler greets a client with a made-up process id, since no one process will serve it.
            is_direct = driver.execute("SELECT pg_backend_pid()").fetchone()[0] == driver.info.backend_pid
        vars(driver)["prepared"] = prepared.Cursor(driver) if is_direct else None
        if not (is_direct and "options" in connection.settings_dict["OPTIONS"]):
            limit_waits(connection, lock_seconds=settings.LOCK_TIMEOUT_SECONDS)
    except BaseException:
        connection.close()  # or it would be used without its limits
        raise


def prepared_cursor(driver: psycopg.Connection[Any]) -> prepared.Cursor | None:
    return vars(driver).get("prepared")


def is_pooled(driver: psycopg.Connection[Any]) -> bool:
    return not prepared_cursor(driver)


def limit_waits(connection: BaseDatabaseWrapper, *, lock_seconds: float) -> None:
    """Until the connection closes. With 0, a lock is waited for without limit."""
    limits = [
        f"lock_timeout = '{lock_seconds}s'",
        # Takes its locks from a process that is stuck, or whose machine is gone.
        f"idle_in_transaction_session_timeout = '{2 * settings.LOCK_TIMEOUT_SECONDS}s'",
    ]
    connection.ensure_connection()
    driver = connection.connection
    if is_pooled(driver):
        driver.cursor_factory = partial(_PooledCursor, limits=limits)
    else:
        with connection.wrap_database_errors:
            driver.execute("; ".join(f"SET {limit}" for limit in limits))


class _PooledCursor(psycopg.ClientCursor[Any]):
    """Sets the limits with the first statement of each transaction, in the same round trip."""

    def __init__(self, *args: Any, limits: list[str], **options: Any) -> None:
        super().__init__(*args, **options)
        self._limits = limits

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        # Statements that are sent together make one transaction, and some, such as VACUUM, refuse that.
        if self._is_in_transaction() or (
            self.connection.autocommit and not _MAY_BE_IN_TRANSACTION.match(query)
        ):
            return super().execute(query, params, **options)
        super().execute("".join(f"SET LOCAL {limit}; " for limit in self._limits) + query, params, **options)
        for _ in self._limits:
            self.nextset()
        return self

    def executemany(self, query: Any, params_seq: Any, **options: Any) -> None:
        if not self._is_in_transaction():
            self.execute("SELECT")  # a pipeline takes only single statements, so the limits go ahead of it
        super().executemany(query, params_seq, **options)

    def _is_in_transaction(self) -> bool:
        return self.connection.pgconn.transaction_status != TransactionStatus.IDLE
