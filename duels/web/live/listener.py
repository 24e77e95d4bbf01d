"""Passing on to the pollers what the database says has changed. It waits for that in a thread of its own."""

import asyncio
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import connection

from duels.web.live.poller import RETRY_SECONDS, Poller
from ledger import changes


def start(pollers: Sequence[Poller]) -> None:
    """From the event loop. Wherever it cannot listen, and until it can again, they look for themselves."""
    loop = asyncio.get_running_loop()

    def tell(topics: Iterable[str], is_told: bool) -> None:
        for poller in pollers:
            poller.is_told = is_told
            poller.hear(topics)

    def listen() -> None:
        while True:
            try:
                for topics in changes.listen():
                    loop.call_soon_threadsafe(tell, topics, True)
                return
            except DatabaseError:  # which the pollers meet too, and log
                loop.call_soon_threadsafe(tell, (), False)
                time.sleep(RETRY_SECONDS)
            finally:
                connection.close()

    def until_the_loop_closes() -> None:
        with suppress(RuntimeError):
            listen()

    threading.Thread(target=until_the_loop_closes, name="live-listener", daemon=True).start()
