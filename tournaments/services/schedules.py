"""Schedules, and the one tournament that each of their slots makes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.utils import timezone

from duels.services.chores import Chore
from ledger import store
from ledger.chain import canonical
from ledger.locks import writing
from tournaments import selectors
from tournaments.models import Schedule, Slot
from tournaments.rules.schedule import Timetable, parse
from tournaments.services import setup

SLOTS_PER_STEP = 20
logger = logging.getLogger(__name__)
_making = Chore("make the tournaments of schedule")


def add(*, fields: object) -> Schedule:
    schedule = Schedule(id=store.new_id())
    with writing():
        _set_timetable(schedule, parse(fields))
    return schedule


def edit(*, schedule_id: str, fields: object) -> Schedule:
    """Fields that are not given stay as they are, and so do the tournaments already made."""
    with _locked(schedule_id) as schedule:
        _set_timetable(schedule, parse(setup.merged(schedule.timetable.as_fields(), fields)))
    return schedule


def set_paused(*, schedule_id: str, paused: bool) -> Schedule:
    with _locked(schedule_id) as schedule:
        if schedule.paused != paused:
            schedule.paused = paused
            _aim_after(schedule, timezone.now())
    return schedule


def remove(*, schedule_id: str) -> None:
    with _locked(schedule_id) as schedule:
        schedule.delete()


def make_due_tournaments() -> None:
    due = Schedule.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "id")
    _making.do_each(due.values_list("id", flat=True), _make_due)


def _make_due(schedule_id: str) -> None:
    with _locked(schedule_id) as schedule:
        for _ in range(SLOTS_PER_STEP):
            slot = schedule.next_slot
            if not slot or not schedule.due_at or schedule.due_at > timezone.now():
                return
            if not schedule.slots.filter(starts_at=slot).exists():  # it may be from before an edit or a pause
                Slot.objects.create(schedule=schedule, starts_at=slot, tournament=_make(schedule, slot))
            _aim_after(schedule, slot)


def _make(schedule: Schedule, slot: datetime) -> str | None:
    if slot <= timezone.now():
        logger.warning(
            "Schedule %s skips its slot at %s, which passed before it was made.", schedule.id, slot
        )
        return None
    return setup.create_from(schedule.timetable.definition_for(slot), schedule=schedule.id)


def _set_timetable(schedule: Schedule, timetable: Timetable) -> None:
    schedule.name, schedule.definition = timetable.name, canonical(timetable)
    _aim_after(schedule, timezone.now())


def _aim_after(schedule: Schedule, moment: datetime) -> None:
    timetable = schedule.timetable
    schedule.next_slot = None if schedule.paused else next(timetable.slots_after(moment), None)
    schedule.due_at = timetable.opens_at(schedule.next_slot) if schedule.next_slot else None
    schedule.save()


@contextmanager
def _locked(schedule_id: str) -> Iterator[Schedule]:
    with writing():
        yield selectors.schedule(schedule_id, Schedule.objects.select_for_update(no_key=True))
