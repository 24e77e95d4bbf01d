"""The site's one clock. On PostgreSQL it is the database's, so that machines cannot disagree on a deadline.

To ask for it each time would cost an action a query. So a process keeps its distance from a timer that
nobody can set, and checks that distance about twice a second.
"""

import time
from datetime import UTC, datetime
from typing import Any

from django.db import connection as default_connection
from django.db.backends.signals import connection_created
from django.utils import timezone

_is_following = False
_offset: float | None = None  # the database's time, less this machine's monotonic timer


def now() -> datetime:
    return timezone.now() if _offset is None else datetime.fromtimestamp(time.monotonic() + _offset, UTC)


def follow_database() -> None:
    """From its first connection on. Until this is called, a process keeps to its own machine's clock."""
    global _is_following
    _is_following = True
    connection_created.connect(check)


def check(connection: Any = default_connection, **_: Any) -> None:
    global _offset
    if not _is_following or connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        asked = time.monotonic()
        cursor.execute("SELECT clock_timestamp()")
        answered = time.monotonic()
        told = cursor.fetchone()[0].timestamp()
    # It was read at some time between the two. To move no further than that demands ignores a slow answer.
    so_far = now().timestamp() - time.monotonic()
    _offset = min(max(so_far, told - answered), told - asked)
