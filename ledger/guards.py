"""Triggers with which the database itself refuses to change or remove an event."""

from django.db.backends.base.base import BaseDatabaseWrapper

MESSAGE = "The ledger is append-only: events cannot be changed or removed."

_SQLITE = {
    "ledger_no_update": "BEFORE UPDATE ON ledger_event",
    "ledger_no_delete": "BEFORE DELETE ON ledger_event",
    # REPLACE deletes the old row without firing delete triggers.
    "ledger_no_replace": """BEFORE INSERT ON ledger_event WHEN
        EXISTS (SELECT 1 FROM ledger_event WHERE stream_id = NEW.stream_id AND version = NEW.version)
        OR EXISTS (SELECT 1 FROM ledger_event WHERE rowid = NEW.rowid)""",
}
_INSTALL = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS {name} {when} BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
        for name, when in _SQLITE.items()
    ],
    "postgresql": [
        f"""CREATE OR REPLACE FUNCTION ledger_refuse() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE EXCEPTION '{MESSAGE}' USING ERRCODE = 'restrict_violation'; END $$""",
        """CREATE OR REPLACE TRIGGER ledger_append_only BEFORE UPDATE OR DELETE OR TRUNCATE
            ON ledger_event FOR EACH STATEMENT EXECUTE FUNCTION ledger_refuse()""",
    ],
}
_REMOVE = {
    "sqlite": [f"DROP TRIGGER IF EXISTS {name}" for name in _SQLITE],
    "postgresql": ["DROP FUNCTION IF EXISTS ledger_refuse CASCADE"],
}


def install(connection: BaseDatabaseWrapper) -> None:
    _run(connection, _INSTALL[connection.vendor])


def remove(connection: BaseDatabaseWrapper) -> None:
    _run(connection, _REMOVE[connection.vendor])


def _run(connection: BaseDatabaseWrapper, statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
