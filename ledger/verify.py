"""Checking the whole ledger: chains, replays, audits, heads and projections."""

import copyreg
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef

from ledger import backlog, heads, workers
from ledger.chain import BAD_DATA_ERRORS, Fault, Record
from ledger.kinds import KINDS, Kind
from ledger.locks import reading
from ledger.models import Event, Stream
from ledger.projections import Projection, Rows, difference

Progress = Callable[[int], None]
BATCHES_PER_PROCESS = 5  # fewer are checked in less time than a process takes to start

copyreg.pickle(Fault, lambda fault: (Fault, (fault.stream, fault.version, fault.problem)))  # for workers


@dataclass
class Report:
    """`streams` and `events` leave out sealed streams, whose length would tell of a hidden game.

    `unchecked` counts the streams to which each limit of an audit applies.
    """

    streams: int = 0
    events: int = 0
    sealed: int = 0
    faults: list[Fault] = field(default_factory=list)
    unchecked: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Report") -> None:
        self.streams += other.streams
        self.events += other.events
        self.sealed += other.sealed
        self.faults += other.faults
        self.unchecked += other.unchecked

    def limits(self) -> list[str]:
        return [f"Not checked, in {count:,} of the streams: {what}" for what, count in self.unchecked.items()]

    def summary(self, if_sound: str = "The ledger is sound") -> str:
        verdict = f"Faults: {len(self.faults):,}" if self.faults else if_sound
        sealed = f", and {self.sealed:,} still sealed" if self.sealed else ""
        return f"{verdict}. Checked {self.events:,} events in {self.streams:,} streams{sealed}."

    def as_json(self) -> dict[str, Any]:
        return as_json(self, self.faults)


def as_json(counts: object, faults: Sequence[Fault]) -> dict[str, Any]:
    listed = [{"stream": f.stream, "version": f.version, "problem": f.problem} for f in faults]
    return {"ok": not faults, **vars(counts), "faults": listed}


def verify(progress: Progress = lambda streams: None) -> Report:
    return verify_batches(heads.batches(), progress, processes=1)


def verify_batches(batches: Iterable[list[str]], progress: Progress, *, processes: int | None) -> Report:
    """These streams, and then all that spans streams. With None, as many processes as are worth starting."""
    report = Report()
    for part in _reports(iter(batches), processes):
        report.add(part)
        progress(part.streams + part.sealed)
    headless = set(heads.lost())
    report.faults += [
        Fault(s, None, "The stream has events, but no head.") for s in sorted(headless, key=str)
    ]
    for kind in KINDS.values():
        for projection in kind.projections:
            report.faults += [
                Fault(stream, None, f"The stream is missing, but {projection.table} has rows of it.")
                for stream in orphans(kind, projection)
                if stream not in headless
            ]
        if kind.totals:
            report.faults += kind.totals.check()
    return report


def _reports(batches: Iterator[list[str]], processes: int | None) -> Iterator[Report]:
    most, batches_each = (processes, 1) if processes else (workers.cores(), BATCHES_PER_PROCESS)
    first = list(islice(batches, most * batches_each))
    count = len(first) // batches_each
    if count < 2 or connection.in_atomic_block:  # no other process could see what a transaction has written
        return map(_report_on, chain(first, batches))
    return workers.results(_report_on, chain(first, batches), count)


def _report_on(streams: Sequence[str]) -> Report:
    report = Report()
    verify_streams(streams, report)
    return report


def verify_streams(streams: Sequence[str], report: Report) -> None:
    with reading():
        half_written = backlog.streams(streams)
        streams = [stream for stream in streams if stream not in half_written]
        found = list(Stream.objects.filter(id__in=streams).order_by("id"))
        rows = Event.objects.filter(stream_id__in=streams).order_by("stream_id", "version")
        records = map(Record._make, rows.values_list(*Record._fields))
        by_stream = {stream: list(group) for stream, group in groupby(records, attrgetter("stream"))}
        stored = {
            name: [_stored(projection, streams) for projection in KINDS[name].projections]
            for name in {head.kind for head in found} & KINDS.keys()
        }
    for head in found:
        projected = [table[head.id] for table in stored.get(head.kind, [])]
        _verify_stream(head, by_stream.get(head.id, []), projected, report)
    for stream in half_written:
        backlog.finish(stream)
        verify_streams([stream], report)


def orphans(kind: Kind[Any], projection: Projection[Any]) -> list[str]:
    """The streams that rows of a projection name and the ledger does not have."""
    head = Stream.objects.filter(kind=kind.name, id=OuterRef(projection.stream_column))
    rows = projection.model._default_manager.filter(~Exists(head))
    return list(rows.order_by().values_list(projection.stream_column, flat=True).distinct())


def rows_of(projection: Projection[Any], state: Any, stream: str) -> Rows:
    try:
        return projection.rows(state)
    except BAD_DATA_ERRORS as error:
        raise Fault(stream, None, f"The events give no rows for {projection.table}: {error}") from error


def _stored(projection: Projection[Any], streams: Sequence[str]) -> dict[str, Rows | None]:
    """None for a stream with a row that cannot be read, such as one with a 13th month."""
    try:
        found = projection.stored(streams)
    except BAD_DATA_ERRORS:
        if len(streams) == 1:
            return {streams[0]: None}
        return {stream: _stored(projection, [stream])[stream] for stream in streams}
    return {stream: found[stream] for stream in streams}


def _verify_stream(
    head: Stream, records: Sequence[Record], stored: Sequence[Rows | None], report: Report
) -> None:
    sealed = None
    try:
        if head.kind not in KINDS:
            raise Fault(head.id, None, f"The stream is of an unknown kind, {head.kind!r}.")
        state = KINDS[head.kind].replay(head.id, records)
        heads.check_length(head, records)
        sealed = KINDS[head.kind].is_sealed(state)  # sound events know better than the head
        _compare(head, state, records[-1], stored)
        if not sealed and (what := KINDS[head.kind].unchecked(state)):
            report.unchecked[what] += 1
    except Fault as fault:
        sealed = heads.may_be_sealed(head) if sealed is None else sealed
        report.faults.append(heads.to_report(fault, sealed=sealed))
    if sealed:
        report.sealed += 1
    else:
        report.streams += 1
        report.events += len(records)


def _compare(head: Stream, state: Any, last: Record, stored: Sequence[Rows | None]) -> None:
    kind = KINDS[head.kind]
    if (head.version, head.hash) != (last.version, last.hash):
        raise Fault(head.id, last.version, "The head does not match this event, the last of the stream.")
    if not heads.holds(head, state):
        raise Fault(head.id, last.version, "The state kept in the head is not what the events give.")
    if head.sealed != kind.is_sealed(state):
        raise Fault(head.id, last.version, "The head's sealed flag is not what the events give.")
    for projection, rows in zip(kind.projections, stored, strict=True):
        expected = rows_of(projection, state, head.id)
        if problem := "has a row that cannot be read" if rows is None else difference(rows, expected):
            raise Fault(head.id, last.version, f"The projection {projection.table} {problem}.")
