"""Beat's scheduler. It is kept in memory, so there is no schedule file to lose or corrupt."""

from collections import Counter
from typing import Any

from celery import beat

MAX_QUEUED_TICKS = 20
TICKS_PER_LOOK = 10  # a look at a queue's length costs more than a tick


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._sent: Counter[str] = Counter()

    def adjust(self, n: float, drift: float = 0) -> float:
        """Celery's own wakes 10 ms early, and spins until the tick is due."""
        return n

    def apply_async(self, entry: beat.ScheduleEntry, *args: Any, **kwargs: Any) -> Any:
        """Empties a queue that no worker is reading. One tick does the work of any number.

        A day's ticks would fill Redis, and keep the next worker from its work for minutes.
        """
        sent = super().apply_async(entry, *args, **kwargs)
        channel, queue = self.producer.channel, entry.options["queue"]
        is_time_to_look = self._sent[queue] % TICKS_PER_LOOK == 0
        self._sent[queue] += 1
        if is_time_to_look and channel.queue_declare(queue).message_count > MAX_QUEUED_TICKS:
            channel.queue_purge(queue)
        return sent
