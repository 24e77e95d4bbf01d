"""Bringing the database up to date, safely when several processes start at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ledger import upgrade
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
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            cursor.execute(f"SELECT pg_advisory_lock({_ADVISORY_LOCK})")
        yield
    finally:
        connection.close()  # which gives up the lock and the setting together
