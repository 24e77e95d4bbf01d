"""Looking for changes in what is watched. It runs in the event loop, and reads the database in one thread."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connections

from duels.web.live import reader
from duels.web.live.sources import Source, Subject
from duels.web.live.watched import Watched
from duels.web.live.watchers import Channel, Watcher
from ledger.changes import EVERYTHING
from ledger.database import is_database_away

POLL_SECONDS = 0.2
GATHER_SECONDS = 0.02  # so that a crowd that comes at once shares its first reading
RETRY_SECONDS = 1
TIMER_ERROR = 0.002  # the loop's timers can be this early
# What a poller is told can be incomplete, so it also goes through all its subjects, slowly.
ROUND_SECONDS = 5
SUBJECTS_PER_ROUND = 200
Result = TypeVar("Result")
logger = logging.getLogger(__name__)


class Poller:
    """It runs only while something is watched. `before_each` is called ahead of every look.

    While `is_told`, it looks at what it hears of. Otherwise it looks at everything, on each beat.
    """

    def __init__(self, name: str, before_each: Callable[["Poller"], Awaitable[None]]) -> None:
        self.watched: dict[Source, Watched] = {}
        self.is_told = False
        self._before_each = before_each
        self._thread = ThreadPoolExecutor(1, name)
        self._task: asyncio.Task[None] | None = None
        self._heard: set[str] = set()
        self._roused = asyncio.Event()
        self._is_failing = False

    def channel(self, subject: Subject) -> Channel:
        if subject.source not in self.watched:
            self.watched[subject.source] = Watched(subject.source)
        return self.watched[subject.source].channels.setdefault(subject.id, Channel())

    def admit(self, watcher: Watcher, subject: Subject) -> None:
        self.watched[subject.source].admit(watcher, subject.id)
        asyncio.get_running_loop().call_later(-time.monotonic() % GATHER_SECONDS, self._roused.set)
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._poll())

    def forget(self, watcher: Watcher, subject: Subject) -> None:
        self.watched[subject.source].forget(watcher, subject.id)

    def hear(self, topics: Iterable[str]) -> None:
        """They are matched between looks, since a look under way may find that it has new topics."""
        if self._has_watchers():
            self._heard.update(topics)
            if any(source.is_urgent for source in self.watched):
                self._roused.set()

    async def in_thread(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def _has_watchers(self) -> bool:
        return any(watched.channels for watched in self.watched.values())

    async def _poll(self) -> None:
        beat = slow_round = -1.0
        while self._has_watchers():
            self._roused.clear()
            # By the clock, so that work on a hidden game does not shift the looks after it.
            now, last_beat, last_round = time.monotonic(), beat, slow_round
            beat, slow_round = now // POLL_SECONDS, now // ROUND_SECONDS
            self._mark_stale(is_beat=beat != last_beat, is_round=slow_round != last_round)
            try:
                await self._before_each(self)
                for source, watched in list(self.watched.items()):
                    await self._refresh(watched, with_stale=source.is_urgent or beat != last_beat)
                self._is_failing = False
            except Exception as error:
                self._heard.add(EVERYTHING)
                await self._recover(error)
            with suppress(TimeoutError):
                async with asyncio.timeout((beat + 1) * POLL_SECONDS + TIMER_ERROR - time.monotonic()):
                    await self._roused.wait()

    def _mark_stale(self, *, is_beat: bool, is_round: bool) -> None:
        heard, self._heard = self._heard, set()
        for source, watched in self.watched.items():
            watched.hear(heard)
            if is_beat and not (self.is_told and source.interest):
                watched.doubt()
            elif is_round:
                watched.doubt(SUBJECTS_PER_ROUND)

    async def _refresh(self, watched: Watched, *, with_stale: bool) -> None:
        if not (chosen := watched.take(with_stale=with_stale)):
            return
        newcomers = {id: set(channel.newcomers) for id, channel in chosen.items() if channel.newcomers}
        known = {id: channel.reading for id, channel in chosen.items()}
        readings = await self.in_thread(reader.read, watched.source, known, newcomers.keys())
        for id in readings.keys() | newcomers.keys():
            channel = chosen[id]
            if id in readings:
                watched.keep(id, channel, readings[id])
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
