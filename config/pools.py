"""The threads that run Django, in separate pools, so that a player never queues behind other work."""

import asyncio
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from duels.rules.refusals import Refusal
from duels.web.serving import Pool

Result = TypeVar("Result")
MAX_WAITING = 200
MAX_WAIT_SECONDS = 5


class Overloaded(Refusal):
    def __init__(self) -> None:
        super().__init__("unavailable", "The server is too busy, and did nothing. Send it again in a moment.")
        self.retry_after = random.randint(1, 5)  # so that a crowd does not come back as one


class Threads:
    """Work waits for as long as it takes."""

    def __init__(self, name: str, size: int) -> None:
        self._executor = ThreadPoolExecutor(size, name)

    async def run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._executor, work)


class SheddingThreads(Threads):
    """Work that would wait long is refused, before any of it is done."""

    def __init__(self, name: str, size: int) -> None:
        super().__init__(name, size)
        self._free = asyncio.Semaphore(size)
        self._waiting = 0

    async def run(self, work: Callable[[], Result]) -> Result:
        if self._waiting >= MAX_WAITING:
            raise Overloaded
        self._waiting += 1
        try:
            async with asyncio.timeout(MAX_WAIT_SECONDS):
                await self._free.acquire()
        except TimeoutError:
            raise Overloaded from None
        finally:
            self._waiting -= 1
        try:
            return await super().run(work)
        finally:
            self._free.release()


# Python runs one thread at a time, so each general thread that computes takes turns from the players.
POOLS: dict[Pool, Threads] = {
    "play": Threads("play", 4),
    "table": Threads("table", 2),
    "passwords": Threads("passwords", 1),
    "reviews": SheddingThreads("reviews", 1),
    "downloads": Threads("downloads", 1),
    "general": SheddingThreads("general", 2),
}
