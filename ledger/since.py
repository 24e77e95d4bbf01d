"""What has to be verified again since a checkpoint, found without reading the old events."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ledger import heads
from ledger.receipts import Mark


@dataclass
class Changes:
    """`moved` has the marks that are no longer the end of their streams, for `checkpoint.check`."""

    batches: Iterable[list[str]]
    moved: list[Mark]
    skipped: int


def changes(marks: Sequence[Mark]) -> Changes:
    """A stream is skipped if its head and its last event both have its mark's hash."""
    moved, unchanged = set(marks), 0
    versions: dict[str, int] = {}
    for stream, version, hash, sealed, last_hash in heads.ends():
        mark = Mark(stream, version, hash)
        if mark in moved and last_hash == hash and not sealed:
            moved.remove(mark)
            unchanged += 1
        else:
            versions[stream] = version
    in_order = sorted(versions.items(), key=lambda item: str(item[0]))
    return Changes(
        batches=heads.in_batches(in_order),
        moved=[mark for mark in marks if mark in moved],
        skipped=unchanged,
    )
