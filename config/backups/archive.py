"""The file itself: gzipped JSON lines, between a header and a closing checksum."""

import gzip
import hashlib
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import msgspec

from config.backups.lines import FORMAT, VERSION, AnyLine, End, Header, Label, Line

MAX_LINE_BYTES = 32 * 2**20  # the longest, the table of a stage of 50,000, is about 12
COMPRESSION = 4  # hashes are most of the size, and no level shrinks them

_FOREIGN = "It is not a backup from `duelctl backup`."
_CUT = "It is cut short. Copy it again, or use another backup."
_decoder: msgspec.json.Decoder[AnyLine] = msgspec.json.Decoder(AnyLine)


class BackupError(Exception):
    pass


def write(path: Path, header: Header, lines: Iterable[Line]) -> None:
    checksum = hashlib.sha256()
    # With no name, or gzip would record the draft's.
    with _whole_or_nothing(path) as file, gzip.GzipFile("", "wb", COMPRESSION, file) as packed:
        for line in chain([header], lines):
            text = msgspec.json.encode(line) + b"\n"
            checksum.update(text)
            packed.write(text)
        packed.write(msgspec.json.encode(End(checksum.hexdigest())) + b"\n")


def read(file: BinaryIO) -> tuple[Header, Iterator[Line]]:
    """The lines are known to be whole and unchanged only once the last has been read."""
    if file.read(2) != b"\x1f\x8b":
        raise BackupError(_FOREIGN)
    file.seek(0)
    texts = _texts(file)
    first = next(texts, b"")
    return _header(first), _lines(first, texts)


@contextmanager
def _whole_or_nothing(path: Path) -> Iterator[BinaryIO]:
    descriptor, draft = tempfile.mkstemp(".part", f".{path.name}.", path.parent)  # with mode 0600
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)  # or a power cut could undo the renaming
    finally:
        os.close(folder)


def _texts(file: BinaryIO) -> Iterator[bytes]:
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            while text := packed.readline(MAX_LINE_BYTES):
                yield text
    except EOFError:
        raise BackupError(_CUT) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BackupError(f"It is damaged: {error}.") from None


def _header(text: bytes) -> Header:
    try:
        label = msgspec.json.decode(text, type=Label)
        if label.format != FORMAT or label.version < 1:
            raise BackupError(_FOREIGN)
        if label.version > VERSION:
            raise BackupError(
                f"It is in format {label.version}, from the newer release {label.release!r}. Upgrade first."
            )
        return msgspec.json.decode(text, type=Header)
    except (ValueError, RecursionError):
        raise BackupError(_FOREIGN) from None


def _lines(header: bytes, texts: Iterator[bytes]) -> Iterator[Line]:
    checksum = hashlib.sha256(header)
    for number, text in enumerate(texts, start=2):
        if not text.endswith(b"\n") and len(text) < MAX_LINE_BYTES:
            break
        try:
            line = _decoder.decode(text)
        except (ValueError, RecursionError) as error:
            raise BackupError(f"It is damaged at line {number:,}: {error}.") from None
        if isinstance(line, End):
            if line.sha256 != checksum.hexdigest() or next(texts, None):
                raise BackupError("It was changed after it was written: the checksum does not match.")
            return
        checksum.update(text)
        yield line
    raise BackupError(_CUT)
