"""Going through every stream's head, for work that cannot take the heads on trust."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from django.db.models import IntegerField
from django.db.models.functions import Cast

from ledger import store
from ledger.chain import BAD_DATA_ERRORS, Fault, Record
from ledger.kinds import KINDS, kind_of
from ledger.models import Event, Stream

EVENTS_PER_BATCH = 10_000  # what bounds memory, however long the ledger is
STREAMS_PER_BATCH = 200


def batches() -> Iterator[list[str]]:
    """Every stream's id, in order."""
    # Cast, since SQLite lets any column hold any type.
    rest = heads = Stream.objects.order_by("id").values_list("id", Cast("version", IntegerField()))
    while page := list(rest[:STREAMS_PER_BATCH]):
        batch: list[str] = []
        events = 0
        for stream, version in page:
            if batch and events + version > EVENTS_PER_BATCH:
                yield batch
                batch, events = [], 0
            batch.append(stream)
            events += version
        yield batch
        if len(page) < STREAMS_PER_BATCH:
            return
        rest = heads.filter(id__gt=batch[-1])


def lost() -> list[str]:
    """The streams that have events but no head."""
    streams = Event.objects.values_list("stream_id", flat=True).distinct()
    return list(streams.difference(Stream.objects.values_list("id", flat=True)))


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
