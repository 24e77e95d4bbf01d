"""The sweep: it ends overdue games, start windows and invitations, with no request from anyone."""

from django.utils import timezone

from duels.models import Duel, Heartbeat
from duels.services import writer
from duels.services.chores import Chore
from ledger.locks import writing

DUELS_PER_BEAT = 200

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
    with writing():
        Heartbeat.objects.update_or_create(pk=1, defaults={"at": timezone.now()})


def _end_overdue(duel_id: str) -> None:
    with writing():
        duel = writer.lock(duel_id)
        duel.end_overdue()
