"""What someone with the database's password could do."""

from contextlib import contextmanager

from django.db import connection

from ledger import chain, guards, store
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
