"""Celery tasks that beat sends over and over, and that find their own work in the database."""

import functools
import logging
import threading
from collections.abc import Callable
from typing import Any

from celery import shared_task
from django.db import Error as DatabaseError
from django.db import connection

from ledger import clock
from ledger.database import is_database_away

logger = logging.getLogger(__name__)


def tick(work: Callable[[], None]) -> Any:
    """A task that is skipped while this process still runs it, so a slow one takes only one thread."""
    running = threading.Lock()

    @functools.wraps(work)
    def run() -> None:
        if not running.acquire(blocking=False):
            return
        try:
            clock.check()
            work()
        except DatabaseError as error:
            connection.close()
            if not is_database_away(error):
                raise
            logger.warning("%s must wait for the database: %s", work.__name__, str(error).partition("\n")[0])
        finally:
            running.release()

    return shared_task(run)
