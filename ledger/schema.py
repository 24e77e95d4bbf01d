"""Bringing the database up to date, safely when several processes start at once."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ledger import postgresql, upgrade
from ledger.locks import file_lock

_ADVISORY_LOCK = 0x6475656C73  # "duels"


def migrate() -> None:
    if is_behind() or upgrade.outdated().exists():  # Django's command ends with the upgrade: see `apps`
        with _one_at_a_time():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with file_lock("migrate"):
            yield
        return
    try:
        with _advisory_lock():
            postgresql.limit_waits(connection, lock_seconds=0)
            yield
    finally:
        connection.close()  # so that the next has the usual limits


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """Held by a transaction on a second connection, since behind a pooler no lock can outlive its own."""
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        while True:
            cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
            if cursor.fetchone()[0]:
                break
            cursor.execute("ROLLBACK")  # or those who wait could take all of a pooler's connections
            time.sleep(0.1)
        yield
