"""The channels of one source, and which of them need a look."""

import asyncio
from itertools import islice
from typing import Any

from duels.web.live.reader import Reading
from duels.web.live.sources import Source
from duels.web.live.watchers import Channel, Watcher
from ledger import changes, clock

LATE_SECONDS = 0.1  # so that a timer which is a little early does not look too soon


class Watched:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.channels: dict[Any, Channel] = {}  # the one that was looked at longest ago comes first
        self.with_newcomers: set[Any] = set()
        self.stale: set[Any] = set()
        self._by_topic: dict[str, set[Any]] = {}

    def admit(self, watcher: Watcher, id: Any) -> None:
        self.channels[id].newcomers.add(watcher)
        self.with_newcomers.add(id)

    def forget(self, watcher: Watcher, id: Any) -> None:
        channel = self.channels[id]
        channel.watchers.discard(watcher)
        channel.newcomers.discard(watcher)
        if not channel.watchers and not channel.newcomers:
            self._lose_interest(id, channel)
            del self.channels[id]

    def hear(self, topics: set[str]) -> None:
        if changes.EVERYTHING in topics:
            self.stale.update(self.channels)
        for topic in self._by_topic.keys() & topics:
            self.stale |= self._by_topic[topic]

    def doubt(self, count: int | None = None) -> None:
        """Marks those that were looked at longest ago, or else all."""
        self.stale.update(islice(self.channels, count))

    def take(self, *, with_stale: bool) -> dict[Any, Channel]:
        ids, self.with_newcomers = self.with_newcomers, set()
        if with_stale:
            ids |= self.stale
            self.stale.clear()
        chosen = {id: self.channels.pop(id) for id in ids if id in self.channels}
        self.channels.update(chosen)
        return chosen

    def keep(self, id: Any, channel: Channel, reading: Reading) -> None:
        channel.reading = reading
        if not self.source.interest or self.channels.get(id) is not channel:
            return
        self._lose_interest(id, channel)
        channel.topics, ripe_at = self.source.interest(id, reading.stamp)
        for topic in channel.topics:
            self._by_topic.setdefault(topic, set()).add(id)
        if ripe_at:
            seconds = (ripe_at - clock.now()).total_seconds() + LATE_SECONDS
            channel.timer = asyncio.get_running_loop().call_later(seconds, self.stale.add, id)

    def _lose_interest(self, id: Any, channel: Channel) -> None:
        if channel.timer:
            channel.timer.cancel()
        for topic in channel.topics:
            self._by_topic[topic].discard(id)
            if not self._by_topic[topic]:
                del self._by_topic[topic]
