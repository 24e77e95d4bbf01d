from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate

from ledger import guards


class LedgerConfig(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        post_migrate.connect(_restore_guards, sender=self)


def _restore_guards(*, using: str, **_: Any) -> None:
    # To alter a table on SQLite, Django rebuilds it and silently drops its triggers.
    if "ledger_event" in connections[using].introspection.table_names():
        guards.install(connections[using])
