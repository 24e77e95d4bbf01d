"""Reading streams, and the one way to append to them."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

import msgspec
from django.db import connection

from ledger import chain, changes, feed, sql
from ledger.chain import ID_PATTERN as ID_PATTERN
from ledger.chain import Record
from ledger.kinds import Kind
from ledger.models import Event, Stream

State = TypeVar("State")

_ID_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"  # nothing that is easily misread
_HEAD_COLUMNS = ("version", "hash", "state", "sealed", "id", "kind", "kind_version")
_INSERT_HEAD = f"INSERT INTO ledger_stream ({', '.join(_HEAD_COLUMNS)}) VALUES (?, ?, ?, ?, ?, ?, ?)"
_UPDATE_HEAD = (
    "UPDATE ledger_stream SET version = ?, hash = ?, state = ?, sealed = ? WHERE id = ? AND kind = ?"
)
_INSERT_EVENTS = "INSERT INTO ledger_event (stream_id, version, type, at, data, hash)"
# One parameter for any number of events, so that one prepared statement serves them all.
_INSERT_FROM_JSON = f"""{_INSERT_EVENTS}
    SELECT r->>0, (r->>1)::int, r->>2, r->>3, r->>4, r->>5 FROM jsonb_array_elements(?::jsonb) r"""
_RECORDS_PER_INSERT = 10_000  # PostgreSQL refuses a JSON array of over 256 MiB


class NoSuchStream(LookupError):
    def __init__(self, kind: str, stream: str) -> None:
        super().__init__(f"There is no {kind} {stream!r}. Check the id.")


def new_id() -> str:
    return "".join(secrets.choice(_ID_ALPHABET) for _ in range(12))


def is_id(text: str) -> bool:
    """Whether it is worth asking the database, which cannot even be asked about some text."""
    return text.isascii() and text.isalnum()


@dataclass
class Head(Generic[State]):
    """A stream's last version and its state. Append only to one that `lock` or `create` returned."""

    kind: Kind[State]
    id: str
    version: int
    hash: str
    state: State

    def append(self, events: Sequence[object], at: datetime) -> None:
        if events:
            _append(self, self.state, events, at)


def create(kind: Kind[State], stream: str, events: Sequence[object], at: datetime) -> Head[State]:
    head = Head(kind, stream, 0, "", kind.evolve(None, events[0]))
    _append(head, None, events, at)
    return head


def create_many(kind: Kind[State], streams: Mapping[str, Sequence[object]], at: datetime) -> None:
    """As `create` does for each, but with one statement for each table."""
    assert connection.in_atomic_block
    heads = [Head(kind, stream, 0, "", kind.evolve(None, events[0])) for stream, events in streams.items()]
    news: list[feed.News] = []
    records = [record for head in heads for record in fold(head, None, streams[head.id], at, news)]
    sql.insert("ledger_stream", _HEAD_COLUMNS, [[*_values(head), kind.version] for head in heads])
    insert_records(records)
    feed.write(news, at)
    for projection in kind.projections:
        rows = {key: row for head in heads for key, row in projection.rows(head.state).items()}
        if (changed := projection.write({}, rows)) and projection.on_append:
            projection.on_append(changed)
    if sql.is_postgresql():
        # The commit checks each event's head. A plan kept from when there were few heads would scan them all.
        sql.execute("SET LOCAL plan_cache_mode = force_custom_plan")


def read(kind: Kind[State], stream: str) -> Head[State]:
    return _head(kind, stream, "")


def lock(kind: Kind[State], stream: str, *, wait: bool = True) -> Head[State]:
    """Hold the stream until the transaction ends. Without `wait`, one that is held counts as missing."""
    assert connection.in_atomic_block
    suffix = _for_update()
    return _head(kind, stream, f"{suffix} SKIP LOCKED" if suffix and not wait else suffix)


def read_states(kind: Kind[State], streams: Iterable[str]) -> dict[str, State]:
    return {stream: head.state for stream, head in read_heads(kind, streams).items()}


def read_heads(kind: Kind[State], streams: Iterable[str]) -> dict[str, Head[State]]:
    statement = "SELECT id, version, hash, state FROM ledger_stream WHERE id {0} AND kind = ?"
    rows = sql.select_among(statement, list(filter(is_id, streams)), kind.name)
    return {id: Head(kind, id, version, hash, kind.load(state)) for id, version, hash, state in rows}


def read_records(stream: str, *, after: int = 0, limit: int | None = None) -> list[Record]:
    events = Event.objects.filter(stream_id=stream, version__gt=after).order_by("version")
    return [Record(*row) for row in events.values_list(*Record._fields)[:limit]]


def head_row(kind: Kind[State], state: State, last: Record) -> Stream:
    """For a stream that was replayed up to its last record."""
    text, is_sealed = kind.dump(state), kind.is_sealed(state)
    return Stream(last.stream, kind.name, last.version, last.hash, text, is_sealed, kind.version)


def _for_update() -> str:
    # A plain FOR UPDATE would deadlock with the foreign key checks of events.
    return " FOR NO KEY UPDATE" if sql.is_postgresql() else ""


def _head(kind: Kind[State], stream: str, suffix: str) -> Head[State]:
    statement = f"SELECT version, hash, state FROM ledger_stream WHERE id = ? AND kind = ?{suffix}"
    for version, hash, state in sql.execute(statement, [stream, kind.name]) if is_id(stream) else ():
        return Head(kind, stream, version, hash, kind.load(state))
    raise NoSuchStream(kind.name, stream)


def fold(
    head: Head[State],
    state: State | None,
    events: Sequence[object],
    at: datetime,
    news: list[feed.News] | None = None,
) -> Iterator[Record]:
    """Move the head on, in memory, past each event whose record is taken. Its news is added to `news`."""
    kind, stamp = head.kind, chain.timestamp(at)
    for event in events:
        state = head.state = kind.evolve(state, event)
        if news is not None and (told := kind.news_of(state, event)):
            news.append(told)
        type, data = kind.codec.encode(event)
        head.version += 1
        head.hash = chain.digest(head.hash, head.id, head.version, type, stamp, data)
        yield Record(head.id, head.version, type, stamp, data, head.hash)


def _append(head: Head[State], state: State | None, events: Sequence[object], at: datetime) -> None:
    assert connection.in_atomic_block
    kind = head.kind
    rows_before = [{} if projection.changes else projection.rows(state) for projection in kind.projections]
    news: list[feed.News] = []
    _write(head, list(fold(head, state, events, at, news)), is_new=state is None)
    feed.write(news, at)
    changes.announce([head.id])
    for projection, before in zip(kind.projections, rows_before, strict=True):
        if projection.changes and state is not None:
            for write in projection.writes(projection.changes(head.state)):
                projection.execute(write)
        elif (changed := projection.write(before, projection.rows(head.state))) and projection.on_append:
            projection.on_append(changed)
    if kind.split:  # whose changes are now stored
        head.state = kind.load(kind.dump(head.state))


def _values(head: Head[State]) -> list[object]:
    kind, state = head.kind, head.state
    return [head.version, head.hash, kind.dump(state), kind.is_sealed(state), head.id, kind.name]


def _write(head: Head[State], records: Sequence[Record], is_new: bool) -> None:
    kind, values = head.kind, _values(head)
    statement, values = (_INSERT_HEAD, [*values, kind.version]) if is_new else (_UPDATE_HEAD, values)
    if sql.is_postgresql() and len(records) <= _RECORDS_PER_INSERT:  # in one round trip
        sql.execute(f"WITH head AS ({statement}) {_INSERT_FROM_JSON}", [*values, _as_json(records)])
    else:
        sql.execute(statement, values)
        insert_records(records)


def insert_records(records: Sequence[Record]) -> None:
    if sql.is_postgresql():
        for start in range(0, len(records), _RECORDS_PER_INSERT):
            sql.execute(_INSERT_FROM_JSON, [_as_json(records[start : start + _RECORDS_PER_INSERT])])
    else:
        sql.execute_many(f"{_INSERT_EVENTS} VALUES (?, ?, ?, ?, ?, ?)", records)


def _as_json(records: Sequence[Record]) -> str:
    return msgspec.json.encode(records).decode()
