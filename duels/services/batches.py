"""An operation that is too long for one transaction, which on SQLite would stall every game.

Each batch is a transaction, and brings the operation's one entry in the log up to date. So wherever it is
killed, the log says what was done.
"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from django.db import connection

from duels.logbook import entries as log
from duels.logbook.models import LogEntry
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.services import authority, operations
from duels.services.notes import note
from duels.services.operations import Operation
from ledger import clock
from ledger.locks import writing

Item = TypeVar("Item")
Counts = Counter[str]

SIZE = 200
UNFINISHED = "This is not finished. Unless it is still under way, do it again to finish it."


class Interrupted(Refusal):
    """A refusal after some batches, which stay done."""


def split(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def run(
    title: str,
    by: Player | None,
    *,
    about: str,
    batches: Sequence[Sequence[Item]],
    work: Callable[[Operation, Sequence[Item]], Counts],
    tell: Callable[[Counts], list[str]],
    expected: Counts,
    before_each: Callable[[], None] = lambda: None,
    needs: authority.Need = authority.OPERATOR,
) -> None:
    """`work` does a batch and counts what it did. A preview, and the log, have what `tell` makes of counts.

    The sentences that `work` says are not kept, but the entry is found from whatever they name.
    """
    authority.require(by, needs)
    if not (key := operations.announce(tell(expected) if batches else [])):
        return
    entry = LogEntry(key=key, at=clock.now(), by=by, title=title, about=about, reason="")
    done: Counts = Counter()
    for number, batch in enumerate(batches, start=1):
        op = Operation(about, note("", by, required=False), key, is_preview=False)
        before_each()
        try:
            with writing():
                began = time.monotonic()
                if number == 1:
                    operations.claim(key)
                counts = done + work(op, batch)
                entry.what = "\n".join(tell(counts) + [UNFINISHED] * (number < len(batches)))
                log.record(entry, op.said)
        except Refusal as refusal:
            if number == 1:
                raise
            so_far = ["It stopped part-way, and this much stays done:", *tell(done)]
            raise Interrupted(refusal.code, "\n".join([refusal.detail, *so_far])) from refusal
        done = counts
        _give_way(time.monotonic() - began)


def is_unfinished(entry: LogEntry) -> bool:
    return entry.what.endswith(UNFINISHED)


def _give_way(held_seconds: float) -> None:
    """Or only one of the writers who waited would get a turn before the next batch."""
    if connection.vendor == "sqlite":
        time.sleep(held_seconds / 2)
