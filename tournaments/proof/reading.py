"""Reading a proof a stream at a time, and refusing one that is damaged, cut or too big."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TextIO

import msgspec

from duels.rules.refusals import Refusal
from ledger import receipts
from ledger.chain import Record, canonical
from tournaments.proof import lines

GIB, MIB = 2**30, 2**20
MAX_BYTES = 64 * GIB  # a Swiss of 50,000 players takes about 22
MAX_LINE = 32 * MIB  # their closing table takes about 10
MAX_TOURNAMENT_BYTES = 2 * GIB
MAX_DUEL_BYTES = 16 * MIB

_EVENT = msgspec.json.Decoder(lines.Event)


class ProofFile:
    """`names` is complete once `streams` has been gone through."""

    def __init__(self, text: TextIO, name: str, progress: Callable[[int], None]) -> None:
        self._text, self._name, self._progress = text, name, progress
        self._lines_read = self._size = 0
        self.names: dict[int, str] = {}
        self.header = self._header()

    def streams(self) -> Iterator[list[Record]]:
        """The tournament's, and then each duel's."""
        limit = MAX_TOURNAMENT_BYTES
        for stream, group in groupby(self._records(), attrgetter("stream")):
            began_at, records = self._size, []
            for record in group:
                if self._size - began_at > limit:
                    raise self._too_large(f"the ledger of {stream} is", limit)
                records.append(record)
            self._progress(self._size - began_at)
            limit = MAX_DUEL_BYTES
            yield records

    def damaged(self, why: str) -> Refusal:
        return Refusal("invalid_request", f"{self._name} is not a whole proof of a tournament: {why}.")

    def _header(self) -> lines.Header:
        line = self._line()
        try:
            label = msgspec.json.decode(line, type=lines.Label)
        except (ValueError, RecursionError):
            label = None
        if not label or label.format != lines.FORMAT:
            raise self.damaged(_what_else(line))
        if label.version > lines.VERSION:
            raise self.damaged(f"it has version {label.version} of the format, which takes a later release")
        try:
            header = msgspec.json.decode(line, type=lines.Header)
            receipts.mark_of(header.receipt)
        except (ValueError, RecursionError) as error:
            raise self.damaged(f"its first line is damaged ({error})") from None
        return header

    def _records(self) -> Iterator[Record]:
        while line := self._line():
            try:
                event = _EVENT.decode(line)
                # The data is made canonical again, so it does not matter how a line was laid out.
                yield Record(
                    event.stream, event.version, event.type, event.at, canonical(event.data), event.hash
                )
            except (ValueError, RecursionError) as error:
                if self._read_names(line, error).end:
                    break
        else:
            raise self._cut()
        if self._line():
            raise self.damaged(f"it goes on after its end, in line {self._lines_read:,}")

    def _read_names(self, line: str, otherwise: Exception) -> lines.Names:
        with suppress(ValueError, RecursionError):
            names = msgspec.json.decode(line, type=lines.Names)
            self.names |= names.players
            return names
        if not line.endswith("\n"):
            raise self._cut()
        raise self.damaged(f"line {self._lines_read:,} is damaged ({otherwise})")

    def _line(self) -> str:
        """The next that is not blank, or "" at the end."""
        while True:
            try:
                line = self._text.readline(MAX_LINE + 1)
            except UnicodeError:
                raise self.damaged("it is not text in UTF-8 or UTF-16") from None
            except (EOFError, gzip.BadGzipFile, zlib.error):
                raise self.damaged("its compression is damaged, or it is cut short") from None
            self._lines_read += bool(line)
            self._size += len(line)
            if len(line) > MAX_LINE:
                raise self._too_large(f"line {self._lines_read:,} is", MAX_LINE)
            if self._size > MAX_BYTES:
                raise self._too_large("it is", MAX_BYTES)
            if not line.isspace():
                return line

    def _cut(self) -> Refusal:
        return self.damaged(f"it is cut short, in line {self._lines_read:,}. Download it again")

    def _too_large(self, what: str, limit: int) -> Refusal:
        return _too_large(self._name, what, limit)


@contextmanager
def opened(path: Path, progress: Callable[[int], None] = lambda characters: None) -> Iterator[ProofFile]:
    """In UTF-8 or UTF-16, which a redirect on Windows writes, and perhaps compressed with gzip."""
    if path.stat().st_size > MAX_BYTES:
        raise _too_large(path.name, "it is", MAX_BYTES)
    with path.open("rb") as file:
        content = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        start = b""
        with suppress(EOFError, gzip.BadGzipFile, zlib.error):  # which reading it reports
            start = content.peek(4)[:4]
        yield ProofFile(io.TextIOWrapper(content, json.detect_encoding(start)), path.name, progress)


def _too_large(name: str, what: str, limit: int) -> Refusal:
    size = f"{limit // GIB} GiB" if limit >= GIB else f"{limit // MIB} MiB"
    return Refusal("too_large", f"{name} is too large for a proof: {what} over the limit of {size}.")


def _what_else(line: str) -> str:
    if not line:
        return "it is empty"
    if '"code"' in line and '"detail"' in line:
        return "it is an error from the server. Open it to read why"
    if '"events"' in line and '"duel_opened"' in line:
        return "it is one duel's ledger. Use `duelctl duel verify`"
    return "its first line is not a proof's. Save GET /api/v1/tournaments/ID/proof as it comes"
