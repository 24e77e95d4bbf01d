"""Restoring heads and projections from the events, one locked stream at a time."""

from dataclasses import dataclass, field

from ledger import store, verify
from ledger.chain import Fault
from ledger.kinds import KINDS
from ledger.locks import writing
from ledger.models import Stream


@dataclass
class Rebuilt:
    """`faults` are in the events themselves, which no rebuild can mend. Their streams are left alone."""

    streams: int = 0
    repaired: int = 0
    faults: list[Fault] = field(default_factory=list)


def rebuild(progress: verify.Progress = lambda streams: None) -> Rebuilt:
    """Only a stream that fails its check is locked, so a sound site's players never wait for this."""
    result = Rebuilt()
    for streams in verify.batches():
        report = verify.Report()
        verify.verify_streams(streams, report)
        for fault in report.faults:
            _repair(fault.stream, result)
        result.streams += len(streams)
        progress(len(streams))
    for kind in KINDS.values():
        for projection in kind.projections:
            for stream in verify.orphans(kind, projection):
                with writing():
                    projection.write(projection.stored([stream])[stream], {})
                result.repaired += 1
        if kind.totals:
            result.repaired += kind.totals.rebuild()
    return result


def _repair(stream: str, result: Rebuilt) -> None:
    with writing():
        head = Stream.objects.select_for_update(no_key=True).get(id=stream)
        records = store.read_records(stream)
        try:
            state = verify.replay(head, records)
        except Fault as fault:
            result.faults.append(verify.without_secrets(fault, head))
            return
        kind, last = KINDS[head.kind], records[-1]
        head.version, head.hash = last.version, last.hash
        head.state, head.sealed = kind.dump(state), kind.is_sealed(state)
        head.save()
        for projection in kind.projections:
            projection.write(projection.stored([stream])[stream], projection.rows(state))
        result.repaired += 1
