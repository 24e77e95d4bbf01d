"""A small cache of one process, for what a crowd asks for at the same moment."""

from collections.abc import Callable, Hashable
from datetime import datetime, timedelta
from threading import Lock
from typing import Generic, TypeVar

from django.utils import timezone

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Unlike Django's cache it copies nothing, and of those who miss together only one makes the value."""

    def __init__(self, *, seconds: int, size: int) -> None:
        self._lifetime, self._size = timedelta(seconds=seconds), size
        self._kept: dict[Hashable, tuple[datetime, Value]] = {}
        self._making = Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if kept := self._fresh(key):
            return kept[1]
        with self._making:
            if kept := self._fresh(key):
                return kept[1]
            value = make()
            others = [(other, entry) for other in self._kept if (entry := self._fresh(other))]
            self._kept = dict([*others, (key, (timezone.now(), value))][-self._size :])
            return value

    def _fresh(self, key: Hashable) -> tuple[datetime, Value] | None:
        kept = self._kept.get(key)
        return kept if kept and abs(timezone.now() - kept[0]) < self._lifetime else None
