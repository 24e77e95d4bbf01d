"""Prepared statements on PostgreSQL, each run by one call to libpq, through psycopg's low-level interface.

psycopg's own cursor lets other threads run many times during a statement. In a busy web process, those
switches cost more than the statement. The price is that Ctrl-C waits for the statement to end.
"""

from collections.abc import Sequence
from typing import Any

import psycopg
from psycopg import errors, pq
from psycopg.adapt import PyFormat, Transformer

_BIGINT = psycopg.postgres.types["int8"].oid


class Cursor:
    """As much of a cursor as `ledger.sql` uses. A connection has one, which lasts as long as it does."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        connection.prepare_threshold = None  # or, at a rollback, psycopg would drop ours with its own
        self._connection, self._libpq = connection, connection.pgconn
        self._converter = Transformer(connection)
        self._names: dict[tuple[str, tuple[int, ...]], str] = {}
        self._rows: list[Any] = []

    def execute(self, statement: str, parameters: Sequence[Any]) -> None:
        if not self._connection.autocommit and self._libpq.transaction_status == pq.TransactionStatus.IDLE:
            self._checked(self._libpq.exec_(b"BEGIN"))
        name, values = self._prepare(statement, parameters)
        result = self._checked(self._libpq.exec_prepared(name.encode(), values))
        self._converter.set_pgresult(result)
        self._rows = self._converter.load_rows(0, result.ntuples, tuple)

    def executemany(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        """In psycopg's pipeline, which waits for no row's answer before it sends the next."""
        name, values = self._prepare(statement, rows[0])
        with self._connection.cursor() as cursor:
            cursor.executemany(f"EXECUTE {name} ({', '.join(['%s'] * len(values))})", rows)

    def fetchall(self) -> list[Any]:
        rows, self._rows = self._rows, []
        return rows

    def _prepare(self, statement: str, parameters: Sequence[Any]) -> tuple[str, Sequence[Any]]:
        """The statement's name for parameters of these types, and the parameters as text."""
        values = self._converter.dump_sequence(parameters, [PyFormat.TEXT] * len(parameters))
        # psycopg picks an integer's type by its size, which would make many statements of one.
        typed = zip(parameters, self._converter.types or (), strict=True)
        types = tuple([_BIGINT if type(parameter) is int else oid for parameter, oid in typed])
        if not (name := self._names.get((statement, types))):
            name = f"statement_{len(self._names)}"
            numbered = statement % tuple(f"${number + 1}" for number in range(len(types)))
            self._checked(self._libpq.prepare(name.encode(), numbered.encode(), types))
            self._names[statement, types] = name
        return name, values

    def _checked(self, result: pq.abc.PGresult) -> pq.abc.PGresult:
        if self._libpq.status == pq.ConnStatus.BAD:
            raise psycopg.OperationalError(self._libpq.get_error_message())
        if result.status == pq.ExecStatus.FATAL_ERROR:
            raise errors.error_from_result(result)
        return result
