"""Where each stream had got to, for keeping elsewhere: a chain alone cannot show that it was cut short."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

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
        super().__init__(f"{path.name} is not a whole checkpoint: {why}.")


class Checkpoint(msgspec.Struct):
    """`verified` says that every stream had passed its check, at least as far as its mark."""

    taken_at: str
    streams: list[Mark]
    verified: bool = False


def lines(progress: Progress = lambda streams: None) -> Iterator[str]:
    marks = (Mark(head.id, head.version, head.hash) for head in export.unsealed(progress))
    return _lines(marks, verified=False)


def _lines(marks: Iterable[Mark], *, verified: bool) -> Iterator[str]:
    """One JSON object rather than JSON lines, so that a file cut at the end of a line is seen to be cut."""
    claim = '"verified":true,' if verified else ""
    yield f'{{"taken_at":"{chain.timestamp(clock.now())}",{claim}"streams":['
    yield from export.separated(msgspec.json.encode(mark).decode() for mark in marks)
    yield "]}"


@contextmanager
def draft(path: Path, *, verified: bool) -> Iterator[Callable[[], None]]:
    """Lists the heads now, and gives a function that saves the list. Verify the ledger between the two.

    So whatever is written during the verification is left to the next one.
    """
    if path.exists() and not path.is_file():
        raise OSError(f"Cannot save a checkpoint as {path}: it is not a regular file.")
    if path.exists() and not _may_be_replaced(path):
        raise OSError(f"Cannot save a checkpoint as {path}: that would replace a file of another kind.")
    heads_now = heads.columns("version", "hash", "sealed")
    marks = (Mark(stream, version, hash) for stream, version, hash, sealed in heads_now if not sealed)
    with ExitStack() as stack:
        with _saving(path):
            # It has no name, so that a kill leaves no file that claims to be verified.
            file = stack.enter_context(tempfile.TemporaryFile("w+", dir=path.parent, encoding="utf-8"))
            file.writelines(f"{line}\n" for line in _lines(marks, verified=verified))
        yield lambda: _save(file, path)


def _may_be_replaced(path: Path) -> bool:
    with _saving(path), path.open("rb") as file:
        beginning = file.read(100).replace(b"\0", b"")  # as UTF-16 has between its letters
    return not beginning or b'"taken_at"' in beginning


def _save(content: IO[str], path: Path) -> None:
    """Whole or not at all, since it may replace the only checkpoint there is."""
    with _saving(path), tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
        whole = Path(folder, path.name)
        with whole.open("w", encoding="utf-8") as file:
            content.seek(0)
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        whole.replace(path.resolve())


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:  # which would name a temporary file
        raise OSError(f"Cannot save a checkpoint as {path}: {error.strerror}.") from error


def read(path: Path) -> Checkpoint:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise BadCheckpoint(path, f"it is over the limit of {MAX_BYTES // 2**20} MiB")
    try:
        # A redirect on Windows can add a byte-order mark, or write UTF-16.
        return msgspec.json.decode(content.decode(json.detect_encoding(content)), type=Checkpoint)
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
