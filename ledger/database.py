"""Telling a database that is away from an error that will last until somebody mends it."""

import re
import sqlite3

import psycopg
from django.db import InterfaceError, InternalError, OperationalError

_PASSING_ON_SQLITE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PROTOCOL,  # a race for a lock was lost many times
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR_SHMSIZE,  # the disk is too full for the index of the write-ahead log
)
_PASSING_ON_POSTGRESQL = (  # how their SQLSTATEs begin
    "08",  # the connection failed, or a pooler has none to give
    "25P03",  # it ended a transaction whose process had stalled
    "40",  # a deadlock, or a conflict between transactions
    "53",  # it is out of space, memory or connections
    "55P03",  # a lock timed out
    "57014",  # the statement was cancelled
    *("57P01", "57P02", "57P03", "57P05"),  # it is stopping or starting, or it ended an idle connection
)
# libpq gives no SQLSTATE for a failure to connect, so these are the words of PostgreSQL and PgBouncer.
_TURNED_DOWN = re.compile(
    "authentication failed|no password supplied|pg_hba.conf|permission denied for|not permitted to log in"
    '|" does not exist|no such (database|user)|unsupported startup parameter|certificate'
)


def is_database_away(error: BaseException) -> bool:
    """Or busy, or full: whatever is cured by trying again."""
    if not isinstance(error, OperationalError | InterfaceError | InternalError):
        return False
    match cause := error.__cause__:
        case sqlite3.Error():
            code = getattr(cause, "sqlite_errorcode", 0)  # whose low byte is its family
            return code in _PASSING_ON_SQLITE or code & 0xFF in _PASSING_ON_SQLITE
        case psycopg.Error(sqlstate=str(sqlstate)):
            return sqlstate.startswith(_PASSING_ON_POSTGRESQL)
    return not isinstance(error, InternalError) and not _TURNED_DOWN.search(str(error))
