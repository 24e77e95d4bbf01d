"""Pinging each stream in its turn. The turns keep their own beat, so they say nothing of what happens."""

import asyncio
from collections import deque

from duels.web.live.sources import Ping, event
from duels.web.live.watchers import Watcher
from ledger import clock

PING_SECONDS = 15
TURNS = 15  # a timer for each stream would cost more than its pings


class Pinger:
    def __init__(self) -> None:
        self._turns: deque[list[Watcher]] = deque([] for _ in range(TURNS))

    def add(self, watcher: Watcher) -> None:
        """Until it is closed."""
        if not any(self._turns):
            self._take_turn_after(asyncio.get_running_loop().time())
        self._turns[-1].append(watcher)

    def _take_turn_after(self, last: float) -> None:
        due = last + PING_SECONDS / TURNS
        asyncio.get_running_loop().call_at(due, self._take_turn, due)

    def _take_turn(self, due: float) -> None:
        watchers, text = [watcher for watcher in self._turns.popleft() if not watcher.is_closed], _ping()
        self._turns.append(watchers)
        for watcher in watchers:
            watcher.ping(text)
        if any(self._turns):
            self._take_turn_after(due)


def _ping() -> bytes:
    """In whole seconds, which cannot show how busy the process is. Older clients look for the comment."""
    return b": still here\n\n" + event("ping", Ping(clock.now().replace(microsecond=0))).text
