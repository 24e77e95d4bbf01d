"""Plain SQL on Django's own connection, for the few statements that every action runs.

The ORM takes far longer to build one of these than the database takes to run it. They still pass through
Django's query hooks, so they are logged, counted and wrapped like any other. Parameters are written `?`.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper


def execute(statement: str, parameters: Sequence[Any] = ()) -> list[Any]:
    """The rows that it returns, as the driver gives them."""
    cursor = _cursor()
    cursor.execute(_for_django(statement), parameters)
    # psycopg has no row number unless there is a result, and SQLite's cursor has none at all.
    return cursor.fetchall() if getattr(cursor.cursor, "rownumber", 0) is not None else []


def execute_many(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    cursor = _cursor()
    if len(rows) <= 2 and is_postgresql():  # too few to repay the pipeline that `executemany` opens
        for row in rows:
            cursor.execute(_for_django(statement), row)
    else:
        cursor.executemany(_for_django(statement), rows)


def adapted(values: Iterable[object]) -> list[object]:
    """With times as this database stores them."""
    adapt = connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value
    return [adapt(value) if isinstance(value, datetime) else value for value in values]


def is_postgresql() -> bool:
    return connections[DEFAULT_DB_ALIAS].vendor == "postgresql"


def _cursor() -> CursorWrapper:
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "sqlite":
        return database.cursor()
    # Django's own cursors bind on the client and so never prepare, whatever the threshold.
    database.ensure_connection()
    database.connection.prepare_threshold = 1
    wrap: Any = database.make_debug_cursor if database.queries_logged else database.make_cursor
    with database.wrap_database_errors:
        cursor: CursorWrapper = wrap(psycopg.Cursor(database.connection))
    return cursor


@lru_cache(maxsize=256)
def _for_django(statement: str) -> str:
    return statement.replace("?", "%s")
