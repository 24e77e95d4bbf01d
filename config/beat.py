"""Beat's scheduler. It is kept in memory, so there is no schedule file to lose or corrupt."""

from typing import Any

from celery import beat

MAX_QUEUED_TICKS = 20


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    def apply_async(self, entry: beat.ScheduleEntry, *args: Any, **kwargs: Any) -> Any:
        """Empties a queue that no worker is reading. One tick does the work of any number.

        A day's ticks would fill Redis, and keep the next worker from its work for minutes.
        """
        sent = super().apply_async(entry, *args, **kwargs)
        channel, queue = self.producer.channel, entry.options["queue"]
        if channel.queue_declare(queue).message_count > MAX_QUEUED_TICKS:
            channel.queue_purge(queue)
        return sent
