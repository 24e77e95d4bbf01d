"""Everything in the ledger that anyone may see, read a little at a time."""

from collections.abc import Iterable, Iterator

import msgspec

from ledger import chain, heads, store
from ledger.models import Stream
from ledger.verify import Progress


def unsealed(progress: Progress) -> Iterator[Stream]:
    """A stream that is not sealed never is again, so its events can be read later with no lock."""
    for streams in heads.batches():
        for head in Stream.objects.filter(id__in=streams).order_by("id"):
            if not heads.is_sealed(head):
                yield head
        progress(len(streams))


def events(progress: Progress = lambda streams: None) -> Iterator[str]:
    """Each as one line of JSON, by stream and then by version."""
    for head in unsealed(progress):
        yield from (line(record).decode() for record in _records(head.id))


def line(record: chain.Record) -> bytes:
    chain.check_form(record)  # or the line might not even be JSON
    return msgspec.json.encode(record._asdict() | {"data": msgspec.Raw(record.data)})


def separated(items: Iterable[str]) -> Iterator[str]:
    """The lines between the brackets of a JSON array."""
    previous = None
    for item in items:
        if previous is not None:
            yield f"{previous},"
        previous = item
    if previous is not None:
        yield previous


def _records(stream: str) -> Iterator[chain.Record]:
    after = 0
    while True:
        page = store.read_records(stream, after=after, limit=heads.EVENTS_PER_BATCH)
        yield from page
        if len(page) < heads.EVENTS_PER_BATCH:
            return
        after = page[-1].version
