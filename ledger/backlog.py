"""Appending more than one short transaction can hold, in batches that survive a kill between any two.

A `Plan` has every write that some events cause. Its batches are first stored as a backlog, which changes
nothing. Storing its closing batch then commits to it: from there on, whoever next needs the stream writes
the batches out. The closing batch moves the head, and is written last.
"""

import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain as chained
from typing import Any, TypeVar

import msgspec

from ledger import changes, feed, store
from ledger.chain import Record
from ledger.kinds import KINDS, Kind
from ledger.locks import writing
from ledger.models import Backlog, Stream
from ledger.projections import Write, changes_between

State = TypeVar("State")
ROWS_PER_BATCH = 750
CLOSING = Backlog.CLOSING


class Batch(msgspec.Struct):
    records: list[Record] = []
    writes: list[Write] = []
    head: dict[str, Any] = {}
    news: list[feed.News] = []
    at: datetime | None = None

    @property
    def size(self) -> int:
        return len(self.records) + len(self.news) + sum(len(write.rows) for write in self.writes)


@dataclass
class Plan:
    """It holds only while the stream is at `version`. A short one has no batches before its closing one."""

    stream: str
    version: int
    batches: list[bytes]
    closing: Batch
    id: str

    def stage(self) -> None:
        for number, content in enumerate(self.batches, start=1):
            with writing():
                self._store(number, content)

    def commit(self, head: store.Head[Any]) -> None:
        """With the head locked. If the plan is long, `finish` must follow the transaction."""
        assert (head.id, head.version) == (self.stream, self.version)
        if self.batches:
            self._store(CLOSING, _pack(self.closing))
        else:
            _write(head.kind, self.stream, self.closing)

    def discard(self) -> None:
        if self.batches:
            Backlog.objects.filter(stream=self.stream, plan=self.id).delete()

    def _store(self, number: int, content: bytes) -> None:
        Backlog.objects.create(
            stream=self.stream, version=self.version, plan=self.id, number=number, content=content
        )


def plan(head: store.Head[State], events: Sequence[object], at: datetime) -> Plan:
    """It takes no lock and writes nothing, but leaves `head` as it will be."""
    kind, version = head.kind, head.version
    small = [
        (projection, projection.rows(head.state)) for projection in kind.projections if not projection.changes
    ]
    news: list[feed.News] = []
    records = store.fold(head, head.state, events, at, news)
    # Lazy, so that the rows are asked for only once every event is folded.
    writes = (w for p in kind.projections if p.changes for w in p.writes(p.changes(head.state)))
    packed, closing = [], Batch(at=at)
    for item in chained(records, writes, news):
        if closing.size >= ROWS_PER_BATCH:
            packed.append(_pack(closing))
            closing = Batch(at=at)
        if isinstance(item, Record):
            closing.records.append(item)
        elif isinstance(item, Write):
            closing.writes.append(item)
        elif isinstance(item, feed.News):
            closing.news.append(item)
    for projection, before in small:
        closing.writes += projection.writes(changes_between(before, projection.rows(head.state)))
    is_sealed = kind.is_sealed(head.state)
    closing.head = {
        "version": head.version,
        "hash": head.hash,
        "state": kind.dump(head.state),
        "sealed": is_sealed,
    }
    return Plan(head.id, version, packed, closing, secrets.token_hex(8))


def streams(among: Iterable[str] | None = None) -> list[str]:
    """Those with a plan that is committed to, and not yet all written."""
    closing = Backlog.objects.filter(number=CLOSING)
    chosen = closing if among is None else closing.filter(stream__in=among)
    return list(chosen.values_list("stream", flat=True))


def finish(stream: str) -> None:
    """Write out the stream's backlog, if it has one."""
    while streams([stream]):
        write_next(stream)


def write_next(stream: str) -> None:
    with writing():
        head = Stream.objects.select_for_update(no_key=True).only("kind").get(id=stream)
        if batch := _take_next(stream):
            _write(KINDS[head.kind], stream, batch)


def keep_only_events(stream: str) -> None:
    """For a rebuild, which makes the head and the rows afresh. The caller holds the head's lock."""
    while batch := _take_next(stream):
        _write_events(batch)


def records_to_come(stream: str) -> Iterator[Record]:
    closing = Backlog.objects.get(stream=stream, number=CLOSING)
    batches = Backlog.objects.filter(stream=stream, plan=closing.plan, number__gt=CLOSING).order_by("number")
    for row in (*batches, closing):
        yield from _unpack(row).records


def _take_next(stream: str) -> Batch | None:
    stored = Backlog.objects.filter(stream=stream)
    closing = stored.filter(number=CLOSING).values_list("id", "plan", "version").first()
    if not closing:
        return None
    id, plan, version = closing
    row = stored.filter(plan=plan, number__gt=CLOSING).order_by("number").first() or stored.get(id=id)
    # With the closing batch go any plans that were stored but never committed to, as after a kill.
    stored.filter(**{"version__lte": version} if row.id == id else {"id": row.id}).delete()
    return _unpack(row)


def _unpack(row: Backlog) -> Batch:
    return msgspec.msgpack.decode(zlib.decompress(row.content), type=Batch)


def _pack(batch: Batch) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(batch), level=1)


def _write_events(batch: Batch) -> None:
    if batch.records:
        store.insert_records(batch.records)
    if batch.at:
        feed.write(batch.news, batch.at)


def _write(kind: Kind[Any], stream: str, batch: Batch) -> None:
    _write_events(batch)
    projections = {projection.table: projection for projection in kind.projections}
    for write in batch.writes:
        projections[write.table].execute(write)
    if batch.head:
        Stream.objects.filter(id=stream).update(**batch.head)
        changes.announce([stream])
