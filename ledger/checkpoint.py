"""Where each stream had got to, for keeping elsewhere: a chain alone cannot show that it was cut short."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from django.db import connection
from django.db.models import Max

from ledger import chain, clock, export, heads
from ledger.chain import Fault
from ledger.locks import reading
from ledger.models import Event, Stream
from ledger.receipts import Mark
from ledger.verify import Progress

MAX_BYTES = 512 * 2**20  # about four million streams


class BadCheckpoint(Exception):
    def __init__(self, path: Path, why: object) -> None:
        super().__init__(f"{path.name} is not a whole checkpoint from `duelctl ledger checkpoint`: {why}.")


class _File(msgspec.Struct):
    taken_at: str
    streams: list[Mark]


def lines(progress: Progress = lambda streams: None) -> Iterator[str]:
    """One JSON object rather than JSON lines, so that a file cut at the end of a line is seen to be cut."""
    marks = (Mark(head.id, head.version, head.hash) for head in export.unsealed(progress))
    yield f'{{"taken_at":"{chain.timestamp(clock.now())}","streams":['
    yield from export.separated(msgspec.json.encode(mark).decode() for mark in marks)
    yield "]}"


def read(path: Path) -> list[Mark]:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise BadCheckpoint(path, f"it is over the limit of {MAX_BYTES // 2**20} MiB")
    try:
        # A redirect on Windows can add a byte-order mark, or write UTF-16.
        return msgspec.json.decode(content.decode(json.detect_encoding(content)), type=_File).streams
    except UnicodeError:
        raise BadCheckpoint(path, "it is not text in UTF-8 or UTF-16") from None
    except (ValueError, RecursionError) as error:
        raise BadCheckpoint(path, error) from None


def check(marks: Sequence[Mark], progress: Progress = lambda streams: None) -> list[Fault]:
    """One hash stands for every event before it, given that `verify` finds the chain sound."""
    faults = []
    for start in range(0, len(marks), heads.STREAMS_PER_BATCH):
        batch = marks[start : start + heads.STREAMS_PER_BATCH]
        with reading():
            found = Stream.objects.in_bulk([mark.stream for mark in batch])
            faults += [fault for mark in batch if (fault := _fault(mark, found.get(mark.stream)))]
        progress(len(batch))
    return faults


def _fault(mark: Mark, head: Stream | None) -> Fault | None:
    stream, version = mark.stream, mark.version
    if head is None:
        return Fault(stream, version, "The checkpoint has this event, but the stream is lost.")
    if heads.may_be_sealed(head):
        # The same whatever the mark says, or a made-up checkpoint could measure a hidden game.
        problem = "The checkpoint has this event, but the stream is sealed again: it was cut or rewritten."
        return Fault(stream, version, problem)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT hash FROM ledger_event WHERE stream_id = %s AND version = %s", [stream, version]
        )
        row = cursor.fetchone()
    if row is None:
        before = Event.objects.filter(stream_id=stream, version__lt=version)
        last = before.aggregate(last=Max("version", default=0))["last"]
        return Fault(stream, last + 1, f"The tail was cut: the checkpoint goes on to event {version}.")
    if row[0] != mark.hash:
        return Fault(stream, version, "The hash is not the checkpoint's: history up to here was rewritten.")
    return None
