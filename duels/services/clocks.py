"""The sweep: it ends overdue games, start windows and invitations, with no request from anyone."""

import logging

from django.utils import timezone

from duels.models import Duel, Heartbeat, Outage
from duels.services import outages, writer
from duels.services.chores import Chore
from ledger.locks import writing

DUELS_PER_BEAT = 200

logger = logging.getLogger(__name__)
_ending = Chore("end what is overdue in duel")


def sweep() -> None:
    while True:
        _beat()
        due = Duel.objects.filter(due_at__lte=timezone.now()).exclude(id__in=_ending.resting())
        ids = list(due.order_by("due_at").values_list("id", flat=True)[:DUELS_PER_BEAT])
        _ending.do_each(ids, _end_overdue)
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
            logger.warning("Recorded an outage from %s to %s.", gap.since, gap.until)
        locked.update(at=now)


def _end_overdue(duel_id: str) -> None:
    with writing():
        duel = writer.lock(duel_id)
        duel.end_overdue()
