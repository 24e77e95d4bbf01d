"""Prepared statements behave as any other: in transactions, in errors, and when the connection ends."""

from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from functools import partial

import psycopg
import pytest
from django.db import DataError, IntegrityError, OperationalError, connection, transaction

from ledger import sql
from ledger.database import is_database_away
from ledger.locks import reading, writing

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL prepares them.")
PUT = "INSERT INTO scratch (id, note) VALUES (?, ?)"


@pytest.fixture(autouse=True)
def _scratch(committing_db):
    connection.close()
    sql.execute("CREATE TEMPORARY TABLE scratch (id int PRIMARY KEY, note text)")
    yield
    connection.close()


def rows():
    return sql.execute("SELECT id, note FROM scratch ORDER BY id")


def prepared(statement):
    return sql.execute("SELECT FROM pg_prepared_statements WHERE starts_with(statement, ?)", [statement])


@pytest.mark.parametrize(
    "value",
    [
        2**62,
        -1,
        0.1,
        True,
        None,
        "",
        "é ' \\ %s ? $1",
        b"\0\xff",
        datetime(2027, 1, 8, tzinfo=UTC),
        timedelta(1),
    ],
    ids=repr,
)
def test_a_value_comes_back_as_it_went(value):
    assert sql.execute("SELECT ?", [value]) == [(value,)]


def test_a_statement_is_prepared_once_for_integers_of_any_size_and_outlives_a_rollback():
    for id in (1, 100_000):
        with reading():
            rows()
        sql.execute(PUT, [id, "a"])
    sql.execute_many(PUT, [[2, "it's"], [3, None], [4, "%s"]])
    assert len(prepared("INSERT INTO scratch")) == 1
    assert rows() == [(1, "a"), (2, "it's"), (3, None), (4, "%s"), (100_000, "a")]


@pytest.mark.parametrize("count", [1, 5])
def test_the_first_statement_of_a_transaction_is_undone_with_it(count):
    with writing():
        sql.execute_many(PUT, [[id, "a"] for id in range(count)])
        transaction.set_rollback(True)
    assert rows() == []


def test_errors_have_djangos_classes_and_leave_the_connection_usable():
    put = partial(sql.execute, PUT)
    put([1, "a"])
    for error, values in ((IntegrityError, [1, "b"]), (DataError, [2**40, "b"]), (DataError, [2, "\0"])):
        with pytest.raises(error) as raised, writing():
            put(values)
        assert not is_database_away(raised.value)
    assert rows() == [(1, "a")]


@pytest.mark.parametrize("is_in_transaction", [False, True])
def test_a_connection_that_was_ended_counts_as_away(is_in_transaction):
    [[pid]] = sql.execute("SELECT pg_backend_pid()")
    with psycopg.connect(
        connection.connection.info.dsn, password=connection.connection.info.password
    ) as other:
        other.execute("SELECT pg_terminate_backend(%s, 10000)", [pid])
    with pytest.raises(OperationalError) as raised, writing() if is_in_transaction else nullcontext():
        sql.execute("SELECT 1")
    assert is_database_away(raised.value)
