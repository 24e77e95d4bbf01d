"""A process's open streams. All of this runs in the event loop."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from duels.web.live import limits, listener, sign_ins
from duels.web.live.paging import Pages
from duels.web.live.pings import Pinger
from duels.web.live.poller import Poller
from duels.web.live.sign_ins import SignIn
from duels.web.live.sources import Subject
from duels.web.live.views import Watch
from duels.web.live.watchers import Watcher

RECHECK_SECONDS = 5


class Hub:
    def __init__(self) -> None:
        self._watchers: set[Watcher] = set()
        self._addresses: Counter[str] = Counter()
        self._sign_ins: Counter[SignIn | None] = Counter()
        # Two, so that a game's stream never waits for a big tournament to be read.
        self.pollers = (Poller("live", self._close_revoked), Poller("live-slow", self._close_revoked))
        self._pages = Pages(self.pollers[1].in_thread)
        self._pinger = Pinger()
        self._rechecked_at = 0.0
        self._is_closed = False

    def listen(self) -> None:
        """From now on the database tells the pollers what has changed, if it can."""
        listener.start(self.pollers)

    @contextmanager
    def watching(self, watch: Watch) -> Iterator[Watcher]:
        limits.require_room(in_all=len(self._watchers), from_address=self._addresses[watch.address])
        channels = {self._poller(subject).channel(subject): subject for subject in watch.subjects}
        watcher = Watcher(watch, channels, self._pages)
        for subject in watch.subjects:
            self._poller(subject).admit(watcher, subject)
        self._watchers.add(watcher)
        self._addresses[watch.address] += 1
        self._sign_ins[watch.signed_in] += 1
        self._pinger.add(watcher)
        if self._is_closed:
            watcher.close()  # not a refusal, after which a browser would never reconnect
        try:
            yield watcher
        finally:
            self._forget(watcher)

    def audience(self, subject: Subject) -> int:
        """How many of this process's streams watch it. A poller's thread may ask too."""
        watched = self._poller(subject).watched.get(subject.source)
        channel = watched.channels.get(subject.id) if watched else None
        return len(channel.watchers) + len(channel.newcomers) if channel else 0

    def close(self) -> None:
        """For good: the server is stopping."""
        self._is_closed = True
        for watcher in self._watchers:
            watcher.close()

    def _poller(self, subject: Subject) -> Poller:
        return self.pollers[subject.source.is_slow]

    def _forget(self, watcher: Watcher) -> None:
        self._watchers.remove(watcher)
        watcher.close()
        _count_down(self._addresses, watcher.watch.address)
        _count_down(self._sign_ins, watcher.watch.signed_in)
        for subject in watcher.watch.subjects:
            self._poller(subject).forget(watcher, subject)

    async def _close_revoked(self, poller: Poller) -> None:
        if time.monotonic() - self._rechecked_at < RECHECK_SECONDS:
            return
        self._rechecked_at = time.monotonic()
        revoked = await poller.in_thread(sign_ins.revoked, list(filter(None, self._sign_ins)))
        for watcher in self._watchers if revoked else ():
            if watcher.watch.signed_in in revoked:
                watcher.close()


def _count_down(counts: Counter[Any], key: object) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]


hub = Hub()
