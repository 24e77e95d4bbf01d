"""Ending a worker or beat that has stalled, so that `serve` or systemd starts a new one.

Celery can stay alive and deaf after its broker comes back, which from outside looks like health.
"""

import logging
import os
import threading
import time
from typing import Any

from celery.utils.dispatch import Signal

SILENT_SECONDS = 15
logger = logging.getLogger(__name__)


def watch(sign_of_life: Signal, complaint: str) -> None:
    """End this process once the signal has not been sent for a while."""
    seen = threading.Event()

    def note(**_: Any) -> None:
        seen.set()

    sign_of_life.connect(note, weak=False)
    threading.Thread(target=_end_when_silent, args=(seen, complaint), name="watchdog", daemon=True).start()


def _end_when_silent(seen: threading.Event, complaint: str) -> None:
    # Counts its own naps, not the clock: a pause of the whole process says nothing about the broker.
    naps = 0
    while naps < SILENT_SECONDS:
        time.sleep(1)
        naps = 0 if seen.is_set() else naps + 1
        seen.clear()
    logger.error("%s for %d s. Ending, to be started afresh.", complaint, SILENT_SECONDS)
    os._exit(os.EX_TEMPFAIL)  # an orderly stop would wait for the very connection that is stuck
