"""Telling a database that is away from a fault of our own."""

from django.db import InterfaceError, InternalError, OperationalError

_IDLE_TOO_LONG = "25P03"  # PostgreSQL ended a transaction whose process had stalled


def is_database_away(error: BaseException) -> bool:
    """Or busy, or full: whatever is cured by trying again."""
    if isinstance(error, InternalError):
        return getattr(error.__cause__, "sqlstate", None) == _IDLE_TOO_LONG
    return isinstance(error, OperationalError | InterfaceError)
