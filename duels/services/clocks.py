"""The sweep: with no request from anyone, it ends what is overdue and gives back the time of gaps."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from django.db import connection
from django.db.models import QuerySet

from duels import selectors
from duels.models import Duel, Gap
from duels.rules import gaps
from duels.services import uptime, writer
from duels.services.chores import Chore
from ledger import clock, sql
from ledger.locks import writing
from ledger.lookout import Lookout
from ledger.store import NoSuchStream

DUELS_PER_BEAT = 400
DUELS_GIVEN_PER_BEAT = 50  # few, since penalties wait meanwhile
WAVE, WAVE_THREADS = 50, 3

_overdue = Lookout(lambda now: [Duel.objects.filter(due_at__lte=now).order_by("due_at")])
_owed = Lookout(lambda _: [_gaps_owed()])
_ending = Chore("end what is overdue in duel")
_giving = Chore("give back time in duel")


def sweep() -> None:
    clock.check()  # or, just after the clock is set forward, a pulse would seem to lie in the future
    has_more = True
    while has_more:
        uptime.note_sweep()
        has_more = _end_some() | give_back_some()


def _end_some() -> bool:
    """Only deadlines that a pulse has come after: any other may lie in a gap. Whether there are more."""
    pulses, now = selectors.pulses(), clock.now()
    if any(gaps.is_in_future(at, now) for at in pulses.values()):
        uptime.forget_future()
    if not _overdue.sees_any():
        return False
    due = Duel.objects.filter(due_at__lte=min(pulses.get("web", now), now)).exclude(id__in=_ending.resting())
    due = due.exclude(due_at__gt=pulses.get("bots", now), id__in=selectors.bots_turns().values("duel_id"))
    ids = list(due.order_by("due_at").values_list("id", flat=True)[:DUELS_PER_BEAT])
    _end_all(ids)
    return len(ids) == DUELS_PER_BEAT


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
        writer.lock(duel_id, wait=False).end_overdue(unless_in_doubt=True)


def give_back_some() -> bool:
    """So that players see their new deadlines. A duel that is missed here gets its time at its old one."""
    if not _owed.sees_any() or not (gap := _gaps_owed().first()):
        return False
    running = Duel.objects.filter(due_at__gt=gap.since, id__gt=gap.given_up_to)
    if gap.role == "bots":
        running = running.filter(id__in=selectors.bots_turns().values("duel_id"))
    ids = list(running.order_by("id").values_list("id", flat=True)[:DUELS_GIVEN_PER_BEAT])
    _giving.do_each(ids, _give_back)
    with writing():
        Gap.objects.filter(id=gap.id, given_up_to=gap.given_up_to).update(
            given_up_to=ids[-1] if ids else None
        )
    return True


def _gaps_owed() -> QuerySet[Gap]:
    return Gap.objects.filter(given_up_to__isnull=False).order_by("id")


def _give_back(duel_id: str) -> None:
    with writing():
        writer.lock(duel_id).give_back()
