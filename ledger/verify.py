"""Checking the whole ledger: chains, replays, audits, heads and projections."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any

import msgspec
from django.db.models import Exists, OuterRef

from ledger.chain import Fault, Record
from ledger.kinds import KINDS, Kind
from ledger.locks import reading
from ledger.models import Event, Stream
from ledger.projections import Projection, Rows, difference

EVENTS_PER_BATCH = 10_000  # what bounds memory, however long the ledger is
STREAMS_PER_BATCH = 200
Progress = Callable[[int], None]


@dataclass
class Report:
    """`streams` and `events` leave out sealed streams, whose length would tell of a hidden game."""

    streams: int = 0
    events: int = 0
    sealed: int = 0
    faults: list[Fault] = field(default_factory=list)

    def summary(self) -> str:
        verdict = f"Faults: {len(self.faults):,}" if self.faults else "The ledger is sound"
        sealed = f", and {self.sealed:,} still sealed" if self.sealed else ""
        return f"{verdict}. Checked {self.events:,} events in {self.streams:,} streams{sealed}."

    def as_json(self) -> dict[str, Any]:
        faults = [{"stream": f.stream, "version": f.version, "problem": f.problem} for f in self.faults]
        return {"ok": not faults, **vars(self), "faults": faults}


def verify(progress: Progress = lambda streams: None) -> Report:
    report = Report()
    for streams in batches():
        verify_streams(streams, report)
        progress(len(streams))
    for kind in KINDS.values():
        for projection in kind.projections:
            report.faults += [
                Fault(stream, None, f"The stream is missing, but {projection.table} has rows of it.")
                for stream in orphans(kind, projection)
            ]
        if kind.totals:
            report.faults += kind.totals.check()
    return report


def verify_streams(streams: Sequence[str], report: Report) -> None:
    with reading():
        heads = list(Stream.objects.filter(id__in=streams).order_by("id"))
        rows = Event.objects.filter(stream_id__in=streams).order_by("stream_id", "version")
        records = map(Record._make, rows.values_list(*Record._fields))
        by_stream = {stream: list(found) for stream, found in groupby(records, attrgetter("stream"))}
        stored = {
            name: [projection.stored(streams) for projection in KINDS[name].projections]
            for name in {head.kind for head in heads} & KINDS.keys()
        }
    for head in heads:
        try:
            _check(head, by_stream.get(head.id, []), [found[head.id] for found in stored.get(head.kind, [])])
        except Fault as fault:
            report.faults.append(without_secrets(fault, head))
        if head.sealed:
            report.sealed += 1
        else:
            report.streams += 1
            report.events += len(by_stream.get(head.id, []))


def without_secrets(fault: Fault, head: Stream) -> Fault:
    if not head.sealed:
        return fault
    return Fault(head.id, None, "The stream fails its check. It is sealed, so the details stay hidden.")


def orphans(kind: Kind[Any], projection: Projection[Any]) -> list[str]:
    """The streams that rows of a projection name and the ledger does not have."""
    head = Stream.objects.filter(kind=kind.name, id=OuterRef(projection.stream_column))
    rows = projection.model._default_manager.filter(~Exists(head))
    return list(rows.order_by().values_list(projection.stream_column, flat=True).distinct())


def replay(head: Stream, records: Sequence[Record]) -> Any:
    """The state that a stream's events give, if they are sound and are all there."""
    if head.kind not in KINDS:
        raise Fault(head.id, None, f"The stream is of an unknown kind, {head.kind!r}.")
    state = KINDS[head.kind].replay(head.id, records)
    if len(records) < head.version:
        raise Fault(head.id, len(records) + 1, f"The event is missing: the head is at {head.version}.")
    return state


def head_holds(head: Stream, state: Any) -> bool:
    kind = KINDS[head.kind]
    try:
        return bool(kind.load(head.state) == state) and head.sealed == kind.is_sealed(state)
    except msgspec.DecodeError:
        return False


def _check(head: Stream, records: Sequence[Record], stored: Sequence[Rows]) -> None:
    state = replay(head, records)
    last = records[-1]
    if (head.version, head.hash) != (last.version, last.hash):
        raise Fault(head.id, last.version, "The head does not match this event, the last of the stream.")
    if not head_holds(head, state):
        raise Fault(head.id, last.version, "The state kept in the head is not what the events give.")
    for projection, rows in zip(KINDS[head.kind].projections, stored, strict=True):
        if problem := difference(rows, projection.rows(state)):
            raise Fault(head.id, last.version, f"The projection {projection.table} {problem}.")


def batches() -> Iterator[list[str]]:
    last = ""
    heads = Stream.objects.order_by("id").values_list("id", "version")
    while candidates := list(heads.filter(id__gt=last)[:STREAMS_PER_BATCH]):
        batch: list[str] = []
        events = 0
        for stream, version in candidates:
            if batch and events + version > EVENTS_PER_BATCH:
                break
            batch.append(stream)
            events += version
        yield batch
        last = batch[-1]
