"""Only an error that waiting can cure is called "away or busy"."""

import sqlite3
from contextlib import closing, contextmanager

import psycopg
import pytest
from django.core.management import CommandError
from django.db import Error, connection, transaction

from duels.players.models import Player
from duels.services.ticks import tick
from ledger.database import is_database_away
from tests.faults.services import free_port
from tests.helpers import duelctl

IS_SQLITE = connection.vendor == "sqlite"
on_sqlite = pytest.mark.skipif(not IS_SQLITE, reason="SQLite's errors")
on_postgresql = pytest.mark.skipif(IS_SQLITE, reason="PostgreSQL's errors")


def raising(sqlstate):
    return f"DO $$ BEGIN RAISE EXCEPTION 'it is broken' USING ERRCODE = '{sqlstate}'; END $$"


def error_of(work, *arguments, **options):
    with pytest.raises(Error) as caught, connection.wrap_database_errors:
        work(*arguments, **options)
    return caught.value


@contextmanager
def broken(table=""):
    """Each statement on that table gets an error from the database that no retry will cure."""

    def spoil(execute, statement, parameters, *rest):
        if table in statement:
            return execute("SELECT broken" if IS_SQLITE else raising("58030"), (), *rest)
        return execute(statement, parameters, *rest)

    with connection.execute_wrapper(spoil):
        yield


@on_sqlite
@pytest.mark.parametrize(
    ("script", "is_away"),
    [
        ("PRAGMA max_page_count = 2; INSERT INTO t VALUES (zeroblob(100000))", True),
        ("SELECT FROM", False),
        ("SELECT * FROM missing", False),
        ("PRAGMA query_only = ON; INSERT INTO t VALUES (1)", False),
        ("ATTACH '/missing/file' AS other", False),
    ],
)
def test_sqlites_errors(script, is_away):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE t (x)")
        assert is_database_away(error_of(database.executescript, script)) == is_away


@on_sqlite
def test_a_locked_sqlite_is_busy(tmp_path):
    first, second = (sqlite3.connect(tmp_path / "file", timeout=0) for _ in range(2))
    with closing(first), closing(second):
        first.execute("BEGIN IMMEDIATE")
        assert is_database_away(error_of(second.execute, "BEGIN IMMEDIATE"))


@on_postgresql
@pytest.mark.parametrize(
    ("sqlstate", "is_away"),
    [
        *((code, True) for code in ("08P01", "25P03", "40001", "40P01", "53100", "53300", "55P03", "57P01")),
        *((code, False) for code in ("28P01", "42P01", "54000", "55000", "57P04", "58030", "58P01", "XX001")),
    ],
)
def test_postgresqls_errors(db, sqlstate, is_away):
    def fail():
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(raising(sqlstate))

    assert is_database_away(error_of(fail)) == is_away


@on_postgresql
def test_a_postgresql_that_is_down_is_away_and_one_that_turns_us_down_is_not():
    def connecting(**wrong):
        return error_of(psycopg.connect, **connection.get_connection_params() | wrong)

    assert is_database_away(connecting(host="127.0.0.1", port=free_port()))
    assert not is_database_away(connecting(dbname="missing"))
    assert not is_database_away(connecting(user="missing"))


@pytest.mark.parametrize("path", ["/api/v1/leaderboard", "/leaderboard"])
def test_a_lasting_error_is_a_500_that_is_logged(committing_db, client, caplog, path):
    client.raise_request_exception = False
    with broken():
        answer = client.get(path, headers={"Accept": "text/html"})
    assert (answer.status_code, answer.get("Retry-After")) == (500, None)
    assert "in a moment" not in answer.text
    assert "broken" in caplog.text


def test_limits_are_not_lifted_for_a_lasting_error(committing_db, rate_limits, client):
    client.raise_request_exception = False
    with broken("players_counter"):
        assert client.get("/api/v1/leaderboard").status_code == 500


def test_the_health_check_says_that_it_lasts(committing_db, client, caplog):
    with broken():
        answer = client.get("/healthz")
    assert answer.status_code == 503
    assert "busy" not in answer.json()["detail"]
    assert "broken" in caplog.text


def test_a_task_fails_and_does_not_say_that_it_waits(committing_db, caplog):
    @tick
    def count_players():
        Player.objects.count()

    with broken(), pytest.raises(Error, match="broken"):
        count_players()
    assert "must wait" not in caplog.text


def test_a_command_gives_the_databases_own_words(committing_db):
    with broken("players_player"), pytest.raises(CommandError, match=r"The database failed: .*broken"):
        duelctl("player", "list")
