"""The hash chain. Pure, so that a saved ledger can be checked with no database."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, NoReturn

import msgspec

ID_PATTERN = "[0-9a-z]{1,32}"

# How code that trusts its events fails on forged ones. A failing database is not among them.
BAD_DATA_ERRORS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


def _refuse_float(text: str) -> NoReturn:
    raise ValueError("the ledger has no floats")


_encoder = msgspec.json.Encoder(order="sorted")
_decoder = msgspec.json.Decoder(dict[str, Any], float_hook=_refuse_float)


class Record(NamedTuple):
    """An event as it is stored: `at` and `data` are the very text that was hashed."""

    stream: str
    version: int
    type: str
    at: str
    data: str
    hash: str


class Fault(Exception):
    """Something that a check found wrong, at one event if `version` is set."""

    def __init__(self, stream: str, version: int | None, problem: str) -> None:
        super().__init__(f"{stream}, event {version}: {problem}" if version else f"{stream}: {problem}")
        self.stream = stream
        self.version = version
        self.problem = problem


def canonical(value: object) -> str:
    """JSON with sorted keys, no spaces and unescaped UTF-8."""
    return _encoder.encode(value).decode()


def timestamp(at: datetime) -> str:
    return at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def digest(previous: str, stream: str, version: int, type: str, at: str, data: str) -> str:
    fields = {"at": at, "data": msgspec.Raw(data), "stream": stream, "type": type, "version": version}
    return hashlib.sha256(previous.encode() + _encoder.encode(fields)).hexdigest()


def check(stream: str, records: Sequence[Record]) -> None:
    """Raise a Fault at the first record that does not follow from the one before."""
    if not records:
        raise Fault(stream, 1, "The stream has no events.")
    previous = ""
    for version, record in enumerate(records, start=1):
        if record.version != version or record.stream != stream:
            raise Fault(stream, version, "The event is missing.")
        if not _is_text(record) or digest(previous, *record[:5]) != record.hash:
            raise Fault(stream, version, "The hash does not match: the event was changed.")
        check_form(record)
        previous = record.hash


def check_form(record: Record) -> None:
    """Readers get `data` parsed and hash it canonically, so any other spelling breaks their chain."""
    try:
        is_canonical = _is_text(record) and canonical(_decoder.decode(record.data)) == record.data
    except (ValueError, RecursionError):
        is_canonical = False
    if not is_canonical:
        raise Fault(record.stream, record.version, "The event's data is not a canonical JSON object.")


def _is_text(record: Record) -> bool:
    # SQLite lets any column hold any type.
    return type(record.type) is type(record.at) is type(record.data) is str
