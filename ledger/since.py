"""What has to be verified again since a checkpoint, found without reading the old events."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ledger import heads
from ledger.kinds import KINDS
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
    unsealed = []
    for stream, version, hash, sealed, last_hash in heads.ends():
        mark = Mark(stream, version, hash)
        if mark in moved and last_hash == hash and not sealed:
            moved.remove(mark)
            unchanged += 1
        else:
            versions[stream] = version
            if not sealed:
                unsealed.append(stream)
    readers = {stream: version for stream, version in _readers(unsealed).items() if stream not in versions}
    in_order = sorted((versions | readers).items(), key=lambda item: str(item[0]))
    return Changes(
        batches=heads.in_batches(in_order),
        moved=[mark for mark in marks if mark in moved],
        skipped=unchanged - len(readers),
    )


def _readers(streams: Sequence[str]) -> dict[str, int]:
    """The streams whose audits read any of these, with their versions."""
    found: dict[str, int] = {}
    for start in range(0, len(streams), heads.STREAMS_PER_BATCH):
        for kind in KINDS.values():
            found |= heads.versions(kind.readers_of(streams[start : start + heads.STREAMS_PER_BATCH]))
    return found
