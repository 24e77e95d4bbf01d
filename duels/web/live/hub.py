"""A process's open streams, and the one poller that feeds them. All of this runs in the event loop."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connections

from duels.web.live import limits, reader
from duels.web.live.sources import Source, Subject
from duels.web.live.views import Watch
from duels.web.live.watchers import Channel, Watcher

POLL_SECONDS = 0.2
GATHER_SECONDS = 0.02  # so that a crowd that comes at once shares its first reading
RECHECK_SECONDS = 5
RETRY_SECONDS = 1
Result = TypeVar("Result")
logger = logging.getLogger(__name__)


class Hub:
    def __init__(self) -> None:
        self._watchers: set[Watcher] = set()
        self._addresses: Counter[str] = Counter()
        self._channels: dict[Source, dict[Any, Channel]] = {}
        self._thread = ThreadPoolExecutor(1, "live")
        self._poller: asyncio.Task[None] | None = None
        self._arrival = asyncio.Event()
        self._rechecked_at = 0.0
        self._is_failing = self._is_closed = False

    @contextmanager
    def watching(self, watch: Watch) -> Iterator[Watcher]:
        limits.require_room(in_all=len(self._watchers), from_address=self._addresses[watch.address])
        channels = [self._channel(subject) for subject in watch.subjects]
        watcher = Watcher(watch, channels)
        for channel in channels:
            channel.newcomers.add(watcher)
        self._watchers.add(watcher)
        self._addresses[watch.address] += 1
        self._arrival.set()
        if self._is_closed:
            watcher.close()  # not a refusal, after which a browser would never reconnect
        elif not self._poller or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        try:
            yield watcher
        finally:
            self._forget(watcher)

    def audience(self, subject: Subject) -> int:
        """How many of this process's streams watch it. The poller's thread may ask too."""
        channel = self._channels.get(subject.source, {}).get(subject.id)
        return len(channel.watchers) + len(channel.newcomers) if channel else 0

    def close(self) -> None:
        """For good: the server is stopping."""
        self._is_closed = True
        for watcher in self._watchers:
            watcher.close()

    def _channel(self, subject: Subject) -> Channel:
        return self._channels.setdefault(subject.source, {}).setdefault(subject.id, Channel())

    def _forget(self, watcher: Watcher) -> None:
        self._watchers.remove(watcher)
        address = watcher.watch.address
        self._addresses[address] -= 1
        if not self._addresses[address]:
            del self._addresses[address]
        for subject in watcher.watch.subjects:
            channel = self._channel(subject)
            channel.watchers.discard(watcher)
            channel.newcomers.discard(watcher)
            if not channel.watchers and not channel.newcomers:
                del self._channels[subject.source][subject.id]

    async def _poll(self) -> None:
        due_at = 0.0
        while self._watchers and not self._is_closed:
            self._arrival.clear()
            now = time.monotonic()
            if is_due := now >= due_at:
                # By the clock, so that work on a hidden game does not shift the polls after it.
                due_at = (now // POLL_SECONDS + 1) * POLL_SECONDS
            try:
                await self._close_revoked()
                for source in list(self._channels):
                    await self._refresh(source, for_newcomers_only=not is_due)
                self._is_failing = False
            except Exception as error:
                await self._recover(error)
            with suppress(TimeoutError):
                async with asyncio.timeout(max(0, due_at - time.monotonic())):
                    await self._arrival.wait()
                    await asyncio.sleep(GATHER_SECONDS)

    async def _close_revoked(self) -> None:
        if time.monotonic() - self._rechecked_at < RECHECK_SECONDS:
            return
        held = {watcher.watch.signed_in for watcher in self._watchers if watcher.watch.signed_in}
        revoked = await self._in_thread(reader.revoked, held)
        self._rechecked_at = time.monotonic()
        for watcher in self._watchers:
            if watcher.watch.signed_in in revoked:
                watcher.close()

    async def _refresh(self, source: Source, *, for_newcomers_only: bool) -> None:
        channels = self._channels[source]
        newcomers = {id: set(channel.newcomers) for id, channel in channels.items() if channel.newcomers}
        chosen = {id: channels[id] for id in (newcomers if for_newcomers_only else channels)}
        if not chosen:
            return
        known = {id: channel.reading for id, channel in chosen.items()}
        readings = await self._in_thread(reader.read, source, known, newcomers.keys())
        for id in readings.keys() | newcomers.keys():
            channel = chosen[id]
            channel.reading = readings.get(id, channel.reading)
            admitted = channel.newcomers & newcomers.get(id, set())
            channel.newcomers -= admitted
            channel.watchers |= admitted
            for watcher in channel.watchers if id in readings else admitted:
                watcher.look_at(channel)

    async def _recover(self, error: Exception) -> None:
        """Streams stay open, and catch up afterwards. Only the first failure in a row is logged."""
        if not self._is_failing:
            is_away = isinstance(error, (OperationalError, InterfaceError))
            why = str(error).partition("\n")[0]
            logger.warning("Live streams must wait: %s", why, exc_info=None if is_away else error)
        self._is_failing = True
        with suppress(OperationalError, InterfaceError):
            await self._in_thread(connections.close_all)
        await asyncio.sleep(RETRY_SECONDS)

    async def _in_thread(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)


hub = Hub()
