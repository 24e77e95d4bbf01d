"""Sending the parts of a subject that has too many to keep, such as a tournament's matches.

They are read a page at a time, as a reader takes them. Readers who want the same page share one reading.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Generator, Hashable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from django.db import Error as DatabaseError

from duels.web.live.sources import Event, Parts
from ledger.database import is_database_away
from ledger.locks import reading

PAGE_SIZE = 200
PAGES_KEPT = 64
RETRY_SECONDS = 1
logger = logging.getLogger(__name__)


class Wanted(NamedTuple):
    read: Callable[[Any, int, int], Sequence[Event]]
    id: Hashable
    start: int
    stop: int


class Page(NamedTuple):
    text: bytes
    size: int
    read_at: float
    last_key: Any


Coming = asyncio.Task[Page | None]  # None if the database is away


class Pages:
    """The pages that were last asked for, in one process. They are read in a poller's thread."""

    def __init__(self, in_thread: Callable[..., Awaitable[Page]]) -> None:
        self._in_thread = in_thread
        self._kept: dict[Wanted, Coming] = {}
        self._turn = asyncio.Lock()

    def get(self, wanted: Wanted, *, not_before: float, is_bulk: bool) -> Coming:
        coming = self._kept.pop(wanted, None)
        if not coming or (coming.done() and not ((page := coming.result()) and page.read_at >= not_before)):
            coming = asyncio.create_task(self._fetch(wanted, is_bulk))
        self._kept[wanted] = coming
        if len(self._kept) > PAGES_KEPT:
            del self._kept[next(iter(self._kept))]
        return coming

    async def _fetch(self, wanted: Wanted, is_bulk: bool) -> Page | None:
        try:
            if not is_bulk:
                return await self._in_thread(_read, wanted)
            async with self._turn:  # so that the thread's other work never waits for more than one of these
                return await self._in_thread(_read, wanted)
        except DatabaseError as error:
            if not is_database_away(error):  # else the poller meets it too, and reconnects
                logger.exception("Cannot read a page of %s.", wanted.id)
            await asyncio.sleep(RETRY_SECONDS)
            return None


class Pager:
    """One reader's way through one subject. It yields None while it waits for a page, then calls `wake`."""

    def __init__(self, pages: Pages, parts: Parts, id: Hashable, wake: Callable[[], None]) -> None:
        self._pages, self._parts, self._id, self._wake = pages, parts, id, wake
        self._read_at = 0.0

    def listed(self, not_before: float) -> Iterator[bytes | None]:
        self._read_at = not_before
        for start in count(0, PAGE_SIZE):
            wanted = Wanted(self._parts.listed, self._id, start, start + PAGE_SIZE)
            if (yield from self._send(wanted, is_bulk=start > 0)).size < PAGE_SIZE:
                return

    def changed(self, after: int, until: int) -> Iterator[bytes | None]:
        is_bulk = until - after > PAGE_SIZE
        while after < until:
            # Pages end at round numbers, so that readers who began at different versions come to share them.
            stop = min(until, (after // PAGE_SIZE + 1) * PAGE_SIZE)
            yield from self._send(Wanted(self._parts.changed, self._id, after, stop), is_bulk=is_bulk)
            after = stop

    def logged(self, after: int, until: int, not_before: float) -> Iterator[bytes | None]:
        self._read_at, is_bulk = max(self._read_at, not_before), False
        while after < until:
            page = yield from self._send(Wanted(self._parts.changed, self._id, after, until), is_bulk=is_bulk)
            after, is_bulk = page.last_key if page.size == PAGE_SIZE else until, True

    def _send(self, wanted: Wanted, *, is_bulk: bool) -> Generator[bytes | None, None, Page]:
        page = None
        while not page:
            # Never one that is older than the last, or a part could go back to an earlier state.
            coming = self._pages.get(wanted, not_before=self._read_at, is_bulk=is_bulk)
            coming.add_done_callback(lambda _: self._wake())
            yield None  # even if it is ready, so that the stream's other subjects and its pings get a turn
            while not coming.done():
                yield None
            page = coming.result()
        self._read_at = page.read_at
        if page.text:
            yield page.text
        return page


def _read(wanted: Wanted) -> Page:
    """A page that cannot be drawn is left out."""
    now, events = time.monotonic(), []
    try:
        with reading():
            events = list(wanted.read(wanted.id, wanted.start, wanted.stop))
    except DatabaseError:
        raise
    except Exception:
        logger.exception("Cannot show %s to its watchers.", wanted.id)
    return Page(
        b"".join(event.text for event in events), len(events), now, events[-1].key if events else None
    )
