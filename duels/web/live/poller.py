"""Looking for changes in what is watched. It runs in the event loop, and reads the database in one thread."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connections

from duels.web.live import reader
from duels.web.live.sources import Source, Subject
from duels.web.live.watchers import Channel, Watcher
from ledger.database import is_database_away

POLL_SECONDS = 0.2
GATHER_SECONDS = 0.02  # so that a crowd that comes at once shares its first reading
RETRY_SECONDS = 1
Result = TypeVar("Result")
logger = logging.getLogger(__name__)


class Poller:
    """It runs only while something is watched. `before_each` is called ahead of every look."""

    def __init__(self, name: str, before_each: Callable[["Poller"], Awaitable[None]]) -> None:
        self.channels: dict[Source, dict[Any, Channel]] = {}
        self._before_each = before_each
        self._thread = ThreadPoolExecutor(1, name)
        self._task: asyncio.Task[None] | None = None
        self._arrival = asyncio.Event()
        self._is_failing = False

    def channel(self, subject: Subject) -> Channel:
        return self.channels.setdefault(subject.source, {}).setdefault(subject.id, Channel())

    def admit(self, watcher: Watcher, subject: Subject) -> None:
        self.channel(subject).newcomers.add(watcher)
        self._arrival.set()
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._poll())

    def forget(self, watcher: Watcher, subject: Subject) -> None:
        channel = self.channel(subject)
        channel.watchers.discard(watcher)
        channel.newcomers.discard(watcher)
        if not channel.watchers and not channel.newcomers:
            del self.channels[subject.source][subject.id]

    async def in_thread(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    async def _poll(self) -> None:
        due_at = 0.0
        while any(self.channels.values()):
            self._arrival.clear()
            now = time.monotonic()
            if is_due := now >= due_at:
                # By the clock, so that work on a hidden game does not shift the polls after it.
                due_at = (now // POLL_SECONDS + 1) * POLL_SECONDS
            try:
                await self._before_each(self)
                for source in list(self.channels):
                    await self._refresh(source, for_newcomers_only=not is_due)
                self._is_failing = False
            except Exception as error:
                await self._recover(error)
            with suppress(TimeoutError):
                async with asyncio.timeout(max(0, due_at - time.monotonic())):
                    await self._arrival.wait()
                    await asyncio.sleep(GATHER_SECONDS)

    async def _refresh(self, source: Source, *, for_newcomers_only: bool) -> None:
        channels = self.channels[source]
        newcomers = {id: set(channel.newcomers) for id, channel in channels.items() if channel.newcomers}
        chosen = {id: channels[id] for id in (newcomers if for_newcomers_only else channels)}
        if not chosen:
            return
        known = {id: channel.reading for id, channel in chosen.items()}
        readings = await self.in_thread(reader.read, source, known, newcomers.keys())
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
            if is_database_away(error):
                logger.warning("Live streams must wait: %s", str(error).partition("\n")[0])
            else:
                logger.error("Live streams cannot be read.", exc_info=error)
        self._is_failing = True
        with suppress(OperationalError, InterfaceError):
            await self.in_thread(connections.close_all)
        await asyncio.sleep(RETRY_SECONDS)
