"""The latest events of one subject, shared by all who see the same.

Nothing is queued for a reader. It keeps only the serial of what it last got, so a slow one skips ahead.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from duels.web.live.sources import Event, EventsByViewer

CHUNK_BYTES = 32 * 1024


@dataclass(frozen=True)
class Feed:
    """Each event with the serial at which it last changed. Serials start from 1, and are never sent."""

    serial: int = 0
    events: Mapping[object, tuple[int, Event]] = field(default_factory=dict)
    _chunks: dict[int, list[list[bytes]]] = field(default_factory=dict)

    def showing(self, events: Sequence[Event]) -> "Feed":
        dated = {}
        for event in events:
            serial, before = self.events.get(event.key, (0, None))
            if not before or before.mark != event.mark:
                serial = self.serial + 1
            dated[event.key] = (serial, before if before and before == event else event)  # keeps one copy
        return Feed(max(self.serial, *(serial for serial, _ in dated.values())), dated)

    def whole(self) -> list[bytes]:
        return [event.text for _, event in islice(self.events.values(), 1)]

    def since(self, seen: int) -> Iterator[bytes]:
        """A newcomer gets the whole before its parts. Others get it last: a result follows its last card."""
        if seen >= self.serial:
            return iter(())
        if seen not in self._chunks:
            whole, *parts = self.events.values()
            ordered = [*parts, whole] if seen else [whole, *parts]
            self._chunks[seen] = _in_chunks(event.text for serial, event in ordered if serial > seen)
        return map(b"".join, self._chunks[seen])


Feeds = Mapping[int | None, Feed]
_NOTHING = Feed()


def feed_for(viewer: int | None, feeds: Feeds) -> Feed:
    return feeds.get(viewer) or feeds.get(None, _NOTHING)


def advance(feeds: Feeds, by_viewer: EventsByViewer) -> Feeds:
    """A watcher who takes a seat carries on from the public feed, and keeps their own from then on."""
    return {viewer: feed_for(viewer, feeds).showing(events) for viewer, events in by_viewer.items()}


def _in_chunks(texts: Iterable[bytes]) -> list[list[bytes]]:
    """Joined only as they are sent, or each stalled reader would hold its own copy of a big tournament."""
    chunks: list[list[bytes]] = []
    room = 0
    for text in texts:
        if room <= 0:
            chunks.append([])
            room = CHUNK_BYTES
        chunks[-1].append(text)
        room -= len(text)
    return chunks
