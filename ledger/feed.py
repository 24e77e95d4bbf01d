"""The site's news, from all streams, in one order that never changes.

An item is written with the events that cause it, and has no position yet: ids commit out of order on
PostgreSQL, so a reader would skip some. Positions are given afterwards, under a lock that no writer takes.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from ledger import clock, sql
from ledger.locks import lock_name, writing
from ledger.models import Backlog, FeedItem, FeedMark

KEPT = timedelta(days=30)
ITEMS_PER_STEP = 500
LAST, FORGOTTEN = "last", "forgotten"


class News(NamedTuple):
    type: str
    stream: str
    part: str = ""
    topic: str = ""


class Page(NamedTuple):
    """Reading on from `reached` skips nothing and repeats nothing."""

    items: list[FeedItem]
    reached: int
    has_more: bool


def write(news: Sequence[News], at: datetime) -> None:
    if news:
        [time] = sql.adapted([at])
        sql.insert(FeedItem._meta.db_table, (*News._fields, "at"), [(*each, time) for each in news])


def number_some() -> bool:
    """Whether there may be more."""
    if not _ready_for_a_position().exists():
        return False
    with writing():
        lock_name("feed")
        ids = list(_ready_for_a_position().order_by("id").values_list("id", flat=True)[:ITEMS_PER_STEP])
        last = mark(LAST)
        numbered = list(enumerate(ids, start=last + 1))
        sql.execute_many(f"UPDATE {FeedItem._meta.db_table} SET position = ? WHERE id = ?", numbered)
        move_mark(LAST, last + len(ids))
    return len(ids) == ITEMS_PER_STEP


def number_all() -> None:
    while number_some():
        pass


def _ready_for_a_position() -> QuerySet[FeedItem]:
    """Not while the rows that an item tells of are half written."""
    half_written = Backlog.objects.filter(number=Backlog.CLOSING).values("stream")
    return FeedItem.objects.filter(position=None).exclude(stream__in=half_written)


def read(after: int, limit: int, *, types: Collection[str], topic: str = "") -> Page:
    last = max(after, mark(LAST))
    items = FeedItem.objects.filter(position__gt=after, position__lte=last, type__in=types)
    found = list((items.filter(topic=topic) if topic else items).order_by("position")[: limit + 1])
    if len(found) <= limit:
        return Page(found, last, has_more=False)
    return Page(found[:limit], found[limit - 1].position or 0, has_more=True)


def mark(name: str) -> int:
    rows = sql.execute(f"SELECT position FROM {FeedMark._meta.db_table} WHERE name = ?", [name])
    return int(rows[0][0]) if rows else 0


def move_mark(name: str, position: int) -> None:
    """Never back."""
    table = FeedMark._meta.db_table
    onward = f"SET position = excluded.position WHERE excluded.position > {table}.position"
    with writing():
        sql.insert(table, ("name", "position"), [(name, position)], f"ON CONFLICT (name) DO UPDATE {onward}")


def forget_some() -> None:
    """Only from the front, so that one mark tells whether a reader has missed anything."""
    oldest = FeedItem.objects.filter(position__gt=0).order_by("position").values_list("position", "at")
    until, last = clock.now() - KEPT, None
    if not (first := oldest.first()) or first[1] > until - timedelta(minutes=1):  # so that it is seldom
        return
    for position, at in oldest[:ITEMS_PER_STEP]:
        if at > until:
            break
        last = position
    assert last
    with writing():
        FeedItem.objects.filter(position__lte=last).delete()
        move_mark(FORGOTTEN, last)


def jump_ahead() -> int:
    """After a restore: past any position that the lost site can have given. Returns the new last one.

    So no id is used twice, and a cursor from the lost site leads to all that is new here.
    """
    number_all()
    move_mark(LAST, int(clock.now().timestamp() * 1_000_000))
    return mark(LAST)
