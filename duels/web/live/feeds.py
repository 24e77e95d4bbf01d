"""The latest events of one subject, shared by all who see the same.

Nothing is queued for a reader. It keeps only the serial of what it last got, so a slow one skips ahead.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from duels.web.live.sources import Event, EventsByViewer


@dataclass(frozen=True)
class Feed:
    """Each event with the serial at which it last changed. Serials start from 1, and are never sent."""

    serial: int = 0
    events: Mapping[object, tuple[int, Event]] = field(default_factory=dict)
    _texts: dict[int, bytes] = field(default_factory=dict)

    def showing(self, events: Sequence[Event]) -> "Feed":
        dated = {}
        for event in events:
            serial, before = self.events.get(event.key, (0, None))
            if not before or before.mark != event.mark:
                serial = self.serial + 1
            dated[event.key] = (serial, before if before and before == event else event)  # keeps one copy
        return Feed(max([self.serial, *(serial for serial, _ in dated.values())]), dated)

    def whole(self) -> list[bytes]:
        return [event.text for _, event in islice(self.events.values(), 1)]

    def since(self, seen: int) -> list[bytes]:
        """A newcomer gets the whole before its parts. Others get it last: a result follows its last card."""
        if seen >= self.serial:
            return []
        if seen not in self._texts:
            whole, *parts = self.events.values()
            ordered = [*parts, whole] if seen else [whole, *parts]
            self._texts[seen] = b"".join(event.text for serial, event in ordered if serial > seen)
        return [self._texts[seen]]


Feeds = Mapping[int | None, Feed]
_NOTHING = Feed()


def feed_for(viewer: int | None, feeds: Feeds) -> Feed:
    return feeds.get(viewer) or feeds.get(None, _NOTHING)


def advance(feeds: Feeds, by_viewer: EventsByViewer) -> Feeds:
    """A watcher who takes a seat carries on from the public feed, and keeps their own from then on."""
    return {viewer: feed_for(viewer, feeds).showing(events) for viewer, events in by_viewer.items()}
