"""Behind a real PgBouncer in transaction mode, with its default settings."""

import os
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
from django.db import OperationalError, connection, connections, transaction

from config import environment
from ledger import sql
from ledger.database import is_database_away
from ledger.locks import reading, writing
from tests.faults.rig import needs_services
from tests.faults.services import PGBOUNCER, PgBouncer
from tests.helpers import eventually
from tests.server import Site

LIMITS = "SELECT current_setting('lock_timeout'), current_setting('idle_in_transaction_session_timeout')"
ADVISORY_LOCKS = """SELECT FROM pg_locks JOIN pg_database ON oid = database
    WHERE locktype = 'advisory' AND datname = current_database()"""

pytestmark = [
    pytest.mark.server,
    needs_services,
    pytest.mark.skipif(not PGBOUNCER and not os.environ.get("CI"), reason="PgBouncer is not installed"),
]


@contextmanager
def pooled(direct_url):
    """The same database's URL through a new PgBouncer, which has few connections and keeps changing them."""
    with PgBouncer(direct_url, default_pool_size=2, server_round_robin=1) as pgbouncer:
        eventually(lambda: fill_pool(pgbouncer.url))
        yield pgbouncer.url


def fill_pool(url):
    with suppress(psycopg.OperationalError), psycopg.connect(url) as first, psycopg.connect(url) as second:
        return first.execute("SELECT") and second.execute("SELECT")


@contextmanager
def connected_to(url):
    """In place of this thread's connection."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DATABASE_URL", url)
        config = connection.settings_dict | environment.database(Path(), 10)
    usual = connections["default"]
    with closing(type(usual)(config)) as connections["default"]:
        try:
            yield
        finally:
            connections["default"] = usual


@pytest.fixture(scope="module")
def urls(tmp_path_factory):
    """Of an empty database whose time zone is not ours."""
    with Site(tmp_path_factory.mktemp("pooled")) as site:
        direct = site.env["DATABASE_URL"]
        with psycopg.connect(direct) as owner:
            owner.execute(f"ALTER DATABASE {owner.info.dbname} SET timezone = 'Asia/Tokyo'")
            owner.execute("CREATE TABLE scores (points int)")
        with pooled(direct) as url:
            yield {"direct": direct, "pooled": url}


@pytest.fixture(autouse=True)
def _own_databases(django_db_blocker):
    with django_db_blocker.unblock():
        yield


def ask(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchone()


@pytest.mark.parametrize("way", ["direct", "pooled"])
def test_the_limits_and_the_time_zone_hold_in_and_out_of_transactions(urls, way):
    warnings = []
    with connected_to(urls[way]):
        connection.ensure_connection()
        connection.connection.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
        for _ in range(3):
            assert ask(LIMITS) == sql.execute(LIMITS)[0] == ("10s", "20s")
            assert ask("SELECT current_setting('TimeZone')") == ("UTC",)
            with writing():
                assert ask(LIMITS) == ("10s", "20s")
            with writing():
                sql.execute_many("INSERT INTO scores VALUES (?)", [[1], [2], [3]])
                assert ask(LIMITS) == ("10s", "20s")
            with reading():
                assert ask(LIMITS) == ("10s", "0")
                assert ask("SHOW transaction_isolation") == ("repeatable read",)
    assert warnings == []


def test_a_wait_for_a_lock_ends(urls, settings):
    settings.LOCK_TIMEOUT_SECONDS = 0.1
    with psycopg.connect(urls["direct"]) as holder, connected_to(urls["pooled"]):
        holder.execute("LOCK TABLE scores")
        with pytest.raises(OperationalError, match="lock timeout"):
            ask("SELECT count(*) FROM scores")
        with pytest.raises(OperationalError, match="lock timeout") as caught, transaction.atomic():
            sql.execute("DELETE FROM scores")
    assert is_database_away(caught.value)


def test_nothing_is_left_for_the_pools_other_clients(urls):
    with connected_to(urls["pooled"]):
        for number in range(10):
            assert sql.execute("SELECT ?::int", [number]) == [(number,)]
    with psycopg.connect(urls["pooled"]) as first, psycopg.connect(urls["pooled"]) as second:
        for other in (first, second):
            assert other.execute(LIMITS).fetchone() == ("0", "0")
            assert other.execute("SELECT * FROM pg_prepared_statements").fetchall() == []


def test_a_direct_connection_prepares_its_statements(urls):
    with connected_to(urls["direct"]):
        for number in range(3):
            sql.execute("SELECT ?::int", [number])
        assert ask("SELECT statement FROM pg_prepared_statements") == ("SELECT $1::int",)


def test_options_in_a_direct_url_replace_the_limits(urls):
    with connected_to(urls["direct"] + "?options=-c%20lock_timeout%3D3s"):
        assert ask(LIMITS) == ("3s", "0")


def test_a_whole_site(empty_site, tmp_path):
    site, direct = empty_site, empty_site.env["DATABASE_URL"]
    with pooled(direct) as site.env["DATABASE_URL"]:
        # More than the pool has connections, and each finds the database empty.
        starting = [site.spawn("player", "create", f"p{n}", stdout=subprocess.DEVNULL) for n in range(3)]
        assert [process.wait() for process in starting] == [0, 0, 0]
        with psycopg.connect(direct, autocommit=True) as owner:
            eventually(lambda: not owner.execute(ADVISORY_LOCKS).fetchall())

        ada = site.serve().sign_up("ada")
        duel = ada.post("/duels", {"opponent": "house"})["id"]
        ada.play(duel)
        eventually(lambda: ada.get(f"/duels/{duel}")["status"] == "finished")  # the worker plays the bot
        site.kill()
        assert site.duelctl("demo")["ledger"]["ok"]  # a tournament, and then `verify`
        site.duelctl("backup", tmp_path / "backup")
    with Site(tmp_path / "copy") as copy, pooled(copy.env["DATABASE_URL"]) as copy.env["DATABASE_URL"]:
        assert copy.duelctl("restore", tmp_path / "backup")["streams"] > 1
    assert "ERROR" not in site.log.read_text()
