"""Threads that wait for other servers, one for each destination, so that a slow one holds up no other.

They never touch the database. A task hands them their work, and a later run of it records what they did.
If the process dies in between, the work's lease runs out and it is sent again.
"""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta
from typing import Generic, TypeVar

Key = TypeVar("Key")
Outcome = TypeVar("Outcome")
LEASE = timedelta(seconds=25)
logger = logging.getLogger(__name__)


class Couriers(Generic[Key, Outcome]):
    def __init__(self, name: str, most: int) -> None:
        self._name, self._most = name, most
        self._out: dict[Key, tuple[threading.Thread, list[Outcome]]] = {}

    @property
    def busy(self) -> list[Key]:
        return list(self._out)

    @property
    def room(self) -> int:
        return self._most - len(self._out)

    def send(self, key: Key, errand: Callable[[], Outcome]) -> None:
        outcomes: list[Outcome] = []

        def run() -> None:
            try:
                outcomes.append(errand())
            except Exception:
                logger.exception("Could not send a %s. It will be tried again.", self._name)

        thread = threading.Thread(target=run, name=self._name, daemon=True)  # a stop waits for nobody
        thread.start()
        self._out[key] = (thread, outcomes)

    def returned(self) -> list[tuple[Key, Outcome]]:
        back = [key for key, (thread, _) in self._out.items() if not thread.is_alive()]
        return [(key, outcome) for key in back for outcome in self._out.pop(key)[1]]

    def wait(self) -> None:
        for thread, _ in self._out.values():
            thread.join()
