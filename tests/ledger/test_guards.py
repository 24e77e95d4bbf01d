import pytest
from django.core.management.sql import emit_post_migrate_signal
from django.db import IntegrityError, connection, transaction

from ledger import guards, store

COLUMNS = "stream_id, version, type, at, data, hash"
EDITS = {
    "both": ["UPDATE ledger_event SET data = '{}'", "DELETE FROM ledger_event"],
    "postgresql": ["SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE ledger_event"],
    "sqlite": [
        f"REPLACE INTO ledger_event ({COLUMNS}) SELECT {COLUMNS} FROM ledger_event",
        f"REPLACE INTO ledger_event (rowid, {COLUMNS})"
        " SELECT rowid, stream_id, version + 99, type, at, data, hash FROM ledger_event",
    ],
}


def attempt(statement):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.mark.parametrize("statement", EDITS["both"] + EDITS[connection.vendor])
def test_the_database_itself_refuses_to_edit_events(ada, statement):
    duel = ada.open()
    before = store.read_records(duel)
    with pytest.raises(IntegrityError, match="append-only"):
        attempt(statement)
    assert store.read_records(duel) == before


def test_migrating_restores_guards_that_a_table_rebuild_dropped(ada):
    ada.open()
    guards.remove(connection)
    emit_post_migrate_signal(0, False, "default")
    with pytest.raises(IntegrityError, match="append-only"):
        attempt("DELETE FROM ledger_event")
