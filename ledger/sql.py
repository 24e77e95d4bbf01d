"""Plain SQL on Django's own connection, for the few statements that every action runs.

The ORM takes far longer to build one of these than the database takes to run it. Parameters are written `?`.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper


def execute(statement: str, parameters: Sequence[object] = ()) -> list[Any]:
    """The rows that it returns, as the driver gives them."""
    database = _connected()
    with database.wrap_database_errors:
        if database.vendor == "sqlite":
            return list(database.connection.execute(statement, parameters))
        cursor = _preparing_cursor(database).execute(_for_psycopg(statement), parameters)
        return cursor.fetchall() if cursor.rownumber is not None else []


def execute_many(statement: str, rows: Sequence[Sequence[object]]) -> None:
    database = _connected()
    with database.wrap_database_errors:
        if database.vendor == "sqlite":
            database.connection.executemany(statement, rows)
        elif len(rows) <= 2:  # too few to repay the pipeline that `executemany` opens
            for row in rows:
                _preparing_cursor(database).execute(_for_psycopg(statement), row)
        else:
            _preparing_cursor(database).executemany(_for_psycopg(statement), rows)


def adapted(values: Iterable[object]) -> list[object]:
    """With times as this database stores them."""
    adapt = connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value
    return [adapt(value) if isinstance(value, datetime) else value for value in values]


def is_postgresql() -> bool:
    return connections[DEFAULT_DB_ALIAS].vendor == "postgresql"


def _connected() -> BaseDatabaseWrapper:
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    database.validate_no_broken_transaction()
    return database


def _preparing_cursor(database: BaseDatabaseWrapper) -> psycopg.Cursor[Any]:
    # Django's own cursors bind on the client and so never prepare, whatever the threshold.
    database.connection.prepare_threshold = 1
    return psycopg.Cursor(database.connection)


@lru_cache(maxsize=256)
def _for_psycopg(statement: str) -> str:
    return statement.replace("?", "%s")
