"""The sweep: it ends overdue games, start windows and invitations, with no request from anyone."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from django.db import connection
from django.utils import timezone

from duels import selectors
from duels.models import Duel, Heartbeat, Outage
from duels.rules import commands
from duels.rules.events import Note
from duels.services import outages, writer
from duels.services.chores import Chore
from ledger import sql
from ledger.locks import writing
from ledger.store import NoSuchStream

DUELS_PER_BEAT = 400
WAVE, WAVE_THREADS = 50, 3

logger = logging.getLogger(__name__)
_ending = Chore("end what is overdue in duel")


def sweep() -> None:
    while True:
        _beat()
        due = Duel.objects.filter(due_at__lte=timezone.now()).exclude(id__in=_ending.resting())
        ids = list(due.order_by("due_at").values_list("id", flat=True)[:DUELS_PER_BEAT])
        _end_all(ids)
        if len(ids) < DUELS_PER_BEAT:
            return


def _beat() -> None:
    """Record any gap before anything is ended for it."""
    with writing():
        locked = Heartbeat.objects.select_for_update(no_key=True)
        heartbeat, _ = locked.get_or_create(pk=1, defaults={"at": timezone.now()})
        now = timezone.now()
        if gap := outages.gap_since(heartbeat.at, now):
            Outage.objects.create(since=gap.since, until=gap.until, reason="The sweep did not run.")
            # A request may have ended these early in the gap, before it was long enough to count.
            for duel in selectors.cut_short_by(gap):
                writer.run(duel.id, commands.Unrate(Note("A clock ran out across an outage.")))
            logger.warning("Recorded an outage from %s to %s.", gap.since, gap.until)
        locked.update(at=now)


def _end_all(ids: list[str]) -> None:
    """A wave on PostgreSQL is shared among threads, since half of the time is spent waiting for it."""
    if len(ids) < WAVE or not sql.is_postgresql():
        _ending.do_each(ids, _end_overdue)
        return
    with ThreadPoolExecutor(WAVE_THREADS) as threads:
        list(threads.map(_end_in_thread, (ids[start::WAVE_THREADS] for start in range(WAVE_THREADS))))


def _end_in_thread(ids: list[str]) -> None:
    with closing(connection):
        _ending.do_each(ids, _end_overdue)


def _end_overdue(duel_id: str) -> None:
    # Whoever holds it will end it too, or else the next sweep will. Waiting would hold up the rest.
    with suppress(NoSuchStream), writing():
        writer.lock(duel_id, wait=False).end_overdue()
