"""Restoring heads and projections from the events, one locked stream at a time."""

from dataclasses import dataclass, field
from typing import Any

from django.db import DataError

from ledger import backlog, heads, store, verify
from ledger.chain import Fault
from ledger.kinds import KINDS, kind_of
from ledger.locks import allow_long_pauses, lock_name, writing
from ledger.models import Stream


@dataclass
class Rebuilt:
    """`faults` are in the events themselves, which no rebuild can mend. Their streams are left alone."""

    streams: int = 0
    repaired: int = 0
    faults: list[Fault] = field(default_factory=list)

    def summary(self) -> str:
        left = f" Left alone, for faults in their events: {len(self.faults):,}." if self.faults else ""
        return f"Checked {self.streams:,} streams. Repairs: {self.repaired:,}.{left}"

    def as_json(self) -> dict[str, Any]:
        return verify.as_json(self, self.faults)


def rebuild(progress: verify.Progress = lambda streams: None) -> Rebuilt:
    """Only a stream that fails its check is locked, so a sound site's players never wait for this."""
    result = Rebuilt()
    for stream in heads.lost():
        _repair(stream, result)
    for streams in heads.batches():
        report = verify.Report()
        verify.verify_streams(streams, report)
        for fault in report.faults:
            _repair(fault.stream, result)
        result.streams += len(streams)
        progress(len(streams))
    faulty = {fault.stream for fault in result.faults}
    for kind in KINDS.values():
        for projection in kind.projections:
            for stream in set(verify.orphans(kind, projection)) - faulty:
                with writing():
                    projection.replace(stream, {})
                result.repaired += 1
        if kind.totals:
            result.repaired += kind.totals.rebuild()
    return result


def _repair(stream: str, result: Rebuilt) -> None:
    head = None
    try:
        with writing():
            lock_name(f"rebuild {stream}")  # a lost head leaves two rebuilds no row to lock
            head = Stream.objects.select_for_update(no_key=True).filter(id=stream).first()
            restore(stream, head)
        result.repaired += 1
    except Fault as fault:
        result.faults.append(heads.to_report(fault, sealed=head is None or heads.may_be_sealed(head)))
    except (DataError, OverflowError):
        result.faults.append(Fault(stream, None, "The events hold a value that no projection can store."))


def restore(stream: str, head: Stream | None, *, audited: bool = True) -> None:
    allow_long_pauses()
    backlog.keep_only_events(stream)
    records = store.read_records(stream)
    kind = kind_of(stream, records)
    state = kind.replay(stream, records, audited=audited)
    if head:
        heads.check_length(head, records)
    store.head_row(kind, state, records[-1]).save()
    for projection in kind.projections:
        projection.replace(stream, verify.rows_of(projection, state, stream))
