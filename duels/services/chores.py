"""Background work on many things, where one that fails must hold up no other."""

import logging
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import TypeVar

from django.db import connection

from ledger import clock

Result = TypeVar("Result")
RETRY_SECONDS = 5
logger = logging.getLogger(__name__)


class Chore:
    def __init__(self, name: str) -> None:
        self._name = name
        self._retry_at: dict[str, datetime] = {}

    def resting(self) -> list[str]:
        """What failed too recently to be tried again."""
        now = clock.now()
        self._retry_at = {item: at for item, at in self._retry_at.copy().items() if at > now}
        return list(self._retry_at)

    def do_each(self, items: Iterable[str], work: Callable[[str], Result]) -> list[Result]:
        """The results of those that were tried and did not fail."""
        resting, results = set(self.resting()), []
        for item in items:
            if item in resting:
                continue
            try:
                results.append(work(item))
            except Exception:
                if connection.connection is None or not connection.is_usable():
                    raise  # the database is away, which is no fault of this item
                self._retry_at[item] = clock.now() + timedelta(seconds=RETRY_SECONDS)
                logger.exception("Could not %s %s. Trying again in %d s.", self._name, item, RETRY_SECONDS)
        return results
