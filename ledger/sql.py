"""Plain SQL on Django's own connection, for the few statements that every action runs.

The ORM takes far longer to build one of these than the database takes to run it. They still pass through
Django's query hooks, so they are logged, counted and wrapped like any other. Parameters are written `?`.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Self

import msgspec
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper

from ledger import postgresql


def execute(statement: str, parameters: Sequence[Any] = ()) -> list[Any]:
    """The rows that it returns, as the driver gives them."""
    cursor = _cursor()
    cursor.execute(_for_django(statement), parameters)
    # psycopg has no row number unless there is a result, and SQLite's cursor has none at all.
    if getattr(cursor.cursor, "rownumber", 0) is None:
        return []
    with cursor.db.wrap_database_errors:  # the wrapper's own `fetchall` builds a new function for each call
        return list(cursor.cursor.fetchall())


def upsert(
    statement: str, parameters: Sequence[Any], *, read: str, table: str, key: str, among: Sequence[Any]
) -> list[Any]:
    """Runs an INSERT that writes the rows whose `key` is `among` these, and gives their columns `read`."""
    if is_postgresql():
        return execute(f"{statement} RETURNING {read}", parameters)
    # SQLite has RETURNING only since 3.35. Its one writer is us, so nothing can come in between.
    assert connections[DEFAULT_DB_ALIAS].in_atomic_block
    execute(statement, parameters)
    return execute(f"SELECT {read} FROM {table} WHERE {key} IN ({', '.join('?' * len(among))})", among)


def execute_many(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    cursor = _cursor()
    if len(rows) <= 2 and is_postgresql():  # too few to repay the pipeline that `executemany` opens
        for row in rows:
            cursor.execute(_for_django(statement), row)
    else:
        cursor.executemany(_for_django(statement), rows)


def insert(table: str, columns: tuple[str, ...], rows: Sequence[Sequence[Any]], otherwise: str = "") -> None:
    """`otherwise` is its ON CONFLICT clause."""
    if len(rows) > 2 and is_postgresql():  # one statement is far quicker than one for each row
        objects = [dict(zip(columns, map(_as_text, row), strict=True)) for row in rows]
        execute(_insert(table, columns, otherwise, from_json=True), [msgspec.json.encode(objects).decode()])
    else:
        execute_many(_insert(table, columns, otherwise, from_json=False), rows)


@lru_cache(maxsize=256)
def _insert(table: str, columns: tuple[str, ...], otherwise: str, *, from_json: bool) -> str:
    names, marks = ", ".join(f'"{column}"' for column in columns), ", ".join("?" * len(columns))
    rows = (
        f"SELECT {names} FROM json_populate_recordset(NULL::{table}, ?::json)"
        if from_json
        else f"VALUES ({marks})"
    )
    return f"INSERT INTO {table} ({names}) {rows} {otherwise}"


def _as_text(value: object) -> object:
    return f"\\x{value.hex()}" if isinstance(value, bytes) else value


def select_among(statement: str, ids: Sequence[int] | Sequence[str], *rest: object) -> list[Any]:
    """A `{0}` after a column asks for any of these ids, in one parameter. The `rest` must come after it."""
    if not ids:
        return []
    if is_postgresql():
        condition, listed = "= ANY(?)", array(ids)
    else:
        condition, listed = "IN (SELECT value FROM json_each(?))", msgspec.json.encode(ids).decode()
    return execute(statement.format(condition), [*[listed] * statement.count("{0}"), *adapted(rest)])


def array(ids: Sequence[int] | Sequence[str]) -> str:
    """For PostgreSQL, where it is a JSON array in braces. psycopg's own way takes many times as long."""
    return f"{{{msgspec.json.encode(ids).decode()[1:-1]}}}"


def adapted(values: Iterable[object]) -> list[object]:
    """With times as this database stores them."""
    return [_adapted_time(value) if isinstance(value, datetime) else value for value in values]


def _adapted_time(time: datetime) -> object:
    return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(time)


def read_time(stored: datetime | str) -> datetime:
    """SQLite keeps UTC as text with no zone."""
    time = datetime.fromisoformat(stored) if isinstance(stored, str) else stored
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def is_postgresql() -> bool:
    return connections[DEFAULT_DB_ALIAS].vendor == "postgresql"


class _SqliteCursor(sqlite3.Cursor):
    """Django's own finds the parameters with a regular expression, which costs as much as the query."""

    def execute(self, statement: str, parameters: Any = (), /) -> Self:
        return super().execute(statement.replace("%s", "?"), parameters)

    def executemany(self, statement: str, rows: Any, /) -> Self:
        return super().executemany(statement.replace("%s", "?"), rows)


def _cursor() -> CursorWrapper:
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    wrap: Any = database.make_debug_cursor if database.queries_logged else database.make_cursor
    with database.wrap_database_errors:
        cursor: CursorWrapper = wrap(_driver_cursor(database.connection, database.queries_logged))
    return cursor


def _driver_cursor(connection: Any, is_logged: bool) -> object:
    if isinstance(connection, sqlite3.Connection):
        return connection.cursor(_SqliteCursor)
    # Django's own cursors bind on the client, and so never prepare. Only they can say what they sent.
    return (not is_logged and postgresql.prepared_cursor(connection)) or connection.cursor()


@lru_cache(maxsize=256)
def _for_django(statement: str) -> str:
    return statement.replace("?", "%s")
