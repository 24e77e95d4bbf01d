"""A small cache of one process, for what a crowd asks for at the same moment."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from threading import Lock
from typing import Generic, TypeVar

from ledger import clock

Value = TypeVar("Value")


@dataclass
class _Slot(Generic[Value]):
    made_at: datetime
    value: list[Value] = field(default_factory=list)  # empty until it is made
    making: Lock = field(default_factory=Lock)


class Memo(Generic[Value]):
    """Unlike Django's cache it copies nothing. Of those who miss a key together, only one makes it."""

    def __init__(self, *, seconds: int, size: int) -> None:
        self._lifetime, self._size = timedelta(seconds=seconds), size
        self._slots: dict[Hashable, _Slot[Value]] = {}
        self._finding = Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        slot = self._slot(key)
        with slot.making:
            if not slot.value:
                slot.value.append(make())
                slot.made_at = clock.now()
            return slot.value[0]

    def _slot(self, key: Hashable) -> _Slot[Value]:
        with self._finding:
            now = clock.now()
            fresh = {
                other: slot
                for other, slot in self._slots.items()
                if slot.making.locked() or abs(now - slot.made_at) < self._lifetime
            }
            slot = fresh.setdefault(key, _Slot(now))
            self._slots = dict(list(fresh.items())[-self._size :])
            return slot
