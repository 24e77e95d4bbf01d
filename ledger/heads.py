"""Going through every stream's head, for work that cannot take the heads on trust."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from django.db import connection
from django.db.models import IntegerField, OuterRef, Subquery
from django.db.models.functions import Cast

from ledger import store
from ledger.chain import BAD_DATA_ERRORS, Fault, Record
from ledger.kinds import KINDS, kind_of
from ledger.models import Event, Stream

EVENTS_PER_BATCH = 10_000  # what bounds memory, however long the ledger is
STREAMS_PER_BATCH = 200
_VERSION = Cast("version", IntegerField())  # SQLite lets any column hold any type
# It hops from each stream to the next in the index, where DISTINCT would read an entry for every event.
_LOST = """WITH RECURSIVE seen (id) AS (
        SELECT MIN(stream_id) FROM ledger_event
        UNION ALL
        SELECT (SELECT MIN(stream_id) FROM ledger_event WHERE stream_id > id) FROM seen WHERE id IS NOT NULL
    )
    SELECT id FROM seen
    WHERE id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM ledger_stream head WHERE head.id = seen.id)"""


def batches() -> Iterator[list[str]]:
    """Every stream's id, in order."""
    return in_batches(columns(_VERSION))


def in_batches(versions: Iterable[tuple[str, int]]) -> Iterator[list[str]]:
    batch: list[str] = []
    events = 0
    for stream, version in versions:
        if batch and (events + version > EVENTS_PER_BATCH or len(batch) == STREAMS_PER_BATCH):
            yield batch
            batch, events = [], 0
        batch.append(stream)
        events += version
    if batch:
        yield batch


def columns(*wanted: Any) -> Iterator[Any]:
    """Each head's id and these columns, in order of id."""
    rest = heads = Stream.objects.order_by("id").values_list("id", *wanted)
    while page := list(rest[:STREAMS_PER_BATCH]):
        yield from page
        if len(page) < STREAMS_PER_BATCH:
            return
        rest = heads.filter(id__gt=page[-1][0])


def ends() -> Iterator[tuple[str, int, str, bool, str | None]]:
    """Each head's id, version, hash and sealed flag, and its last event's hash unless that stops short."""
    onwards = Event.objects.filter(stream_id=OuterRef("id"), version__gte=OuterRef("version"))
    return columns(_VERSION, "hash", "sealed", Subquery(onwards.order_by("-version").values("hash")[:1]))


def versions(streams: Iterable[str]) -> dict[str, int]:
    return dict(Stream.objects.filter(id__in=streams).values_list("id", _VERSION))


def lost() -> list[str]:
    """The streams that have events but no head."""
    with connection.cursor() as cursor:
        cursor.execute(_LOST)
        return [stream for (stream,) in cursor.fetchall()]


def check_length(head: Stream, records: Sequence[Record]) -> None:
    """A head that is past the last event is the only trace of a cut tail."""
    is_past = isinstance(head.version, int) and head.version > len(records)
    if is_past and head.hash != records[-1].hash:
        raise Fault(head.id, len(records) + 1, f"The event is missing: the head is at {head.version}.")


def kept_state(head: Stream) -> Any:
    """None if it cannot be read."""
    with suppress(*BAD_DATA_ERRORS):
        return KINDS[head.kind].load(head.state)
    return None


def holds(head: Stream, state: Any) -> bool:
    """Whether it has this state, or as much of it as a head keeps."""
    split, kept = KINDS[head.kind].split, kept_state(head)
    return kept is not None and (split.head_of(kept) == split.head_of(state) if split else kept == state)


def may_be_sealed(head: Stream) -> bool:
    """By the flag or by the state beside it, so that one spoiled column reveals nothing."""
    state = kept_state(head)
    return head.sealed or (state is not None and KINDS[head.kind].is_sealed(state))


def is_sealed(head: Stream) -> bool:
    """Where the flag and the state disagree, the events decide."""
    state = kept_state(head)
    if state is not None and KINDS[head.kind].is_sealed(state) == head.sealed:
        return head.sealed
    records = store.read_records(head.id)
    try:
        kind = kind_of(head.id, records)
        return kind.is_sealed(kind.replay(head.id, records, audited=False))
    except Fault:
        raise Fault(head.id, None, "Neither its head nor its events say whether it is sealed.") from None


def to_report(fault: Fault, *, sealed: bool) -> Fault:
    """Always a new Fault, since the traceback of one that was raised keeps all its events in memory."""
    if sealed:
        return Fault(
            fault.stream, None, "The stream fails its check. It is sealed, so the details stay hidden."
        )
    return Fault(fault.stream, fault.version, fault.problem)
