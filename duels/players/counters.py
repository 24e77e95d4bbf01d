"""Counts that every process shares, and that lapse by themselves."""

from typing import NamedTuple

from duels.players.models import Counter
from ledger import clock, sql
from ledger.locks import writing

# One statement, so that of processes that race none is lost and each sees a different total.
_ADD = """
    INSERT INTO players_counter AS old (name, used, ends_at) VALUES (?, ?, ?)
    ON CONFLICT (name) DO UPDATE SET
        used = excluded.used + CASE WHEN old.ends_at > ? THEN old.used ELSE 0 END,
        ends_at = CASE WHEN old.ends_at > ? THEN old.ends_at ELSE excluded.ends_at END
"""


class Count(NamedTuple):
    used: int
    ends_at: int


def now() -> int:
    return int(clock.now().timestamp())


def add(name: str, amount: int, *, seconds: int) -> Count:
    """A count lasts `seconds` from its first addition, then begins again."""
    at = now()
    values = [name, amount, at + seconds, at, at]
    with writing():
        [row] = sql.upsert(
            _ADD, values, read="used, ends_at", table="players_counter", key="name", among=[name]
        )
    return Count(*row)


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
