"""What can be watched, and the events that show it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from duels.shapes import Time
from ledger.models import Stream


class Ping(msgspec.Struct):
    """A sign of life, sent every 15 seconds. `at` is the server's time."""

    at: Time


class Event(NamedTuple):
    """It is sent again whenever the `mark` under its `key` changes."""

    key: object
    mark: object
    text: bytes


# The events for each viewer who has their own, and under None for anyone else. The first is for the whole.
EventsByViewer = Mapping[int | None, Sequence[Event]]


class Parts(NamedTuple):
    """How to read parts that are too many to keep. Each function takes an id and two numbers.

    `listed` gives the parts from one position up to, but not including, another. `changed` gives those that
    changed after one version, up to and including another. Both give each part as it is now.
    """

    listed: Callable[[Any, int, int], Sequence[Event]]
    changed: Callable[[Any, int, int], Sequence[Event]]


class Interest(NamedTuple):
    """A stamp holds until one of these topics is announced (`ledger.changes`), or until that time."""

    topics: frozenset[str]
    until: datetime | None = None


class Source(NamedTuple):
    """A kind of thing to watch. Both functions take many at once.

    `stamps` is cheap, and an id's stamp changes whenever its events may have. `events` is given the stamps
    that changed. A newcomer is never sent events that were made more than `keeps_seconds` ago.
    A source with `parts` has versions as its stamps.

    `interest` is given an id and its stamp. Without it, the stamps are read on every beat of the poller.
    A change to a source that `is_urgent` is read as soon as it is announced, and any other on the next beat.
    """

    stamps: Callable[[Sequence[Any]], Mapping[Any, Any]]
    events: Callable[[Mapping[Any, Any]], Mapping[Any, EventsByViewer]]
    keeps_seconds: float
    is_slow: bool = False
    parts: Parts | None = None
    interest: Callable[[Any, Any], Interest] | None = None
    is_urgent: bool = False


class Subject(NamedTuple):
    """Without `opens_with_parts`, a newcomer is not sent the list of a source's `parts`, only changes.

    With `after`, the parts are a log, and the reader is sent each one past that position. The source's stamp
    is then the log's last position, and `changed` gives at most a page, with positions as the events' keys.
    """

    source: Source
    id: Hashable
    opens_with_parts: bool = True
    after: int | None = None


def event(name: str, shown: object, *, key: object = None, mark: object = None) -> Event:
    # It has no id: a version would count the steps of a hidden game, and every event is whole anyway.
    text = b"event: %s\ndata: %s\n\n" % (name.encode(), msgspec.json.encode(shown))
    return Event((name, key), text if mark is None else mark, text)


def in_its_stream(id: str, stamp: object) -> Interest:
    return Interest(frozenset([id]))


def versions(kind: str, ids: Sequence[str]) -> dict[str, int]:
    return dict(Stream.objects.filter(kind=kind, id__in=ids).values_list("id", "version"))
