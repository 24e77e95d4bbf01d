"""One open stream. It costs no thread and no database connection."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import dataclass, field

from duels.web.live.feeds import Feed, feed_for
from duels.web.live.paging import Pager, Pages
from duels.web.live.reader import Reading
from duels.web.live.sources import Subject
from duels.web.live.views import Watch


@dataclass(eq=False)
class Channel:
    """A subject as last read, and who watches it. Newcomers wait for a reading made after they came."""

    reading: Reading = field(default_factory=Reading)
    watchers: set["Watcher"] = field(default_factory=set)
    newcomers: set["Watcher"] = field(default_factory=set)
    topics: frozenset[str] = frozenset()
    timer: asyncio.TimerHandle | None = None


class Watcher:
    def __init__(self, watch: Watch, channels: Mapping[Channel, Subject], pages: Pages) -> None:
        self.watch = watch
        self._viewer = watch.signed_in.player if watch.signed_in else None
        self._subjects = channels
        self._seen = dict.fromkeys(channels, 0)
        self._woken = asyncio.Event()
        self.is_closed = False
        self._pagers = {
            channel: Pager(pages, subject.source.parts, subject.id, self._woken.set)
            for channel, subject in channels.items()
            if subject.source.parts
        }
        self._versions: dict[Channel, int] = {}  # up to which each pager's changes are sent
        self._sending: dict[Channel, Iterator[bytes | None]] = {}
        self._ping = b""

    def look_at(self, channel: Channel) -> None:
        if self._feed(channel).serial > self._seen[channel]:
            self._woken.set()

    def ping(self, text: bytes) -> None:
        self._ping = text
        self._woken.set()

    def close(self) -> None:
        self.is_closed = True
        self._woken.set()

    async def chunks(self) -> AsyncIterator[bytes]:
        while not self.is_closed:
            await self._woken.wait()
            self._woken.clear()
            for channel in self._seen:
                for chunk in self._take(channel):
                    if self.is_closed:
                        return
                    yield chunk
            if ping := self._ping:
                self._ping = b""
                yield ping

    def _take(self, channel: Channel) -> Iterator[bytes]:
        """What is ready to send. If a page is not, the next call carries on from there."""
        if self not in channel.watchers:
            return
        news = self._sending.pop(channel, None) or self._news(channel)
        for chunk in news:
            if chunk is None:
                self._sending[channel] = news
                return
            yield chunk
        self.look_at(channel)

    def _news(self, channel: Channel) -> Iterator[bytes | None]:
        reading, feed, seen = channel.reading, self._feed(channel), self._seen[channel]
        if feed.serial <= seen:
            return
        self._seen[channel] = feed.serial
        if not (pager := self._pagers.get(channel)):
            yield from feed.since(seen)
            return
        if (start := self._subjects[channel].after) is not None:
            after = max(start, self._versions.get(channel, start))
            yield from pager.logged(after, reading.stamp, not_before=reading.at)
        elif seen:
            yield from pager.changed(self._versions[channel], reading.stamp)
            yield from feed.since(seen)
        else:
            yield from feed.whole()
            if self._subjects[channel].opens_with_parts:
                yield from pager.listed(not_before=reading.at)
        self._versions[channel] = reading.stamp

    def _feed(self, channel: Channel) -> Feed:
        return feed_for(self._viewer, channel.reading.feeds)
