"""Counts that every process shares, and that lapse by themselves."""

import time
from typing import NamedTuple

from django.db import connection

from duels.players.models import Counter
from ledger.locks import writing

# One statement, so that of processes that race none is lost and each sees a different total.
_ADD = """
    INSERT INTO players_counter AS old (name, used, ends_at) VALUES (%(name)s, %(amount)s, %(ends_at)s)
    ON CONFLICT (name) DO UPDATE SET
        used = excluded.used + CASE WHEN old.ends_at > %(now)s THEN old.used ELSE 0 END,
        ends_at = CASE WHEN old.ends_at > %(now)s THEN old.ends_at ELSE excluded.ends_at END
    RETURNING used, ends_at
"""


class Count(NamedTuple):
    used: int
    ends_at: int


def now() -> int:
    return int(time.time())


def add(name: str, amount: int, *, seconds: int) -> Count:
    """A count lasts `seconds` from its first addition, then begins again."""
    at = now()
    with writing(), connection.cursor() as cursor:
        cursor.execute(_ADD, {"name": name, "amount": amount, "now": at, "ends_at": at + seconds})
        return Count(*cursor.fetchone())


def read(name: str) -> Count:
    found = Counter.objects.filter(name=name, ends_at__gt=now()).first()
    return Count(found.used, found.ends_at) if found else Count(0, 0)


def clear(name: str) -> None:
    with writing():
        Counter.objects.filter(name=name).delete()


def clear_all(prefix: str) -> None:
    with writing():
        Counter.objects.filter(name__startswith=prefix).delete()


def clear_lapsed() -> None:
    with writing():
        Counter.objects.filter(ends_at__lte=now()).delete()
