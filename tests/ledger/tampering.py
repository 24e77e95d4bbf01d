"""What someone with the database's password could do."""

import json
from contextlib import contextmanager

from django.db import connection

from duels import tallies
from ledger import chain, guards, store
from ledger.kinds import KINDS
from ledger.models import Event, Stream


@contextmanager
def unguarded():
    guards.remove(connection)
    yield
    connection.check_constraints()
    guards.install(connection)


def first_of(stream, type):
    return next(record for record in store.read_records(stream) if record.type == type)


def with_another_card(record):
    card = record.data.split('"card":"')[1][:2]
    return record.data.replace(card, card[0] + ("S" if card[1] != "S" else "H"))


def change(record, data):
    with unguarded():
        Event.objects.filter(stream_id=record.stream, version=record.version).update(data=data)


def rehash(stream):
    previous = ""
    with unguarded():
        for record in store.read_records(stream):
            previous = chain.digest(previous, *record[:5])
            Event.objects.filter(stream_id=stream, version=record.version).update(hash=previous)
    Stream.objects.filter(id=stream).update(hash=previous)


def edit(record, **fields):
    """A careful forgery: canonical, with the chain made to match."""
    change(record, chain.canonical(json.loads(record.data) | fields))
    rehash(record.stream)


def sql(statement, *values):
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def cut(stream, keep):
    with unguarded():
        Event.objects.filter(stream_id=stream, version__gt=keep).delete()


def cover_up(stream):
    """Makes the head and every projection match whatever events are left."""
    kind, records = KINDS[Stream.objects.get(id=stream).kind], store.read_records(stream)
    state, last = kind.replay(stream, records, audited=False), records[-1]
    store.head_row(kind, state, last).save()
    for projection in kind.projections:
        projection.replace(stream, projection.rows(state))
    tallies.rebuild()


def lose_head(stream):
    """The foreign key is in the way. On SQLite, Django can switch it off only outside a transaction."""
    if connection.vendor == "postgresql":
        sql("SET session_replication_role = replica")
    with connection.constraint_checks_disabled():
        sql("DELETE FROM ledger_stream WHERE id = %s", stream)
    if connection.vendor == "postgresql":
        sql("RESET session_replication_role")
