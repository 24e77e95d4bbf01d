from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from ledger import guards, postgresql


class LedgerConfig(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        connection_created.connect(postgresql.set_up)
        post_migrate.connect(_restore_guards, sender=self)
        post_migrate.connect(_upgrade_streams, sender=self)


def _restore_guards(*, using: str, **_: Any) -> None:
    # To alter a table on SQLite, Django rebuilds it and silently drops its triggers.
    if "ledger_event" in connections[using].introspection.table_names():
        guards.install(connections[using])


def _upgrade_streams(**_: Any) -> None:
    from ledger import schema, upgrade  # here, since they need the models loaded

    if not schema.is_behind():  # after a partial migration, today's code may not fit the tables
        upgrade.upgrade()
