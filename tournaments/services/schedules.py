"""Schedules, and the one tournament that each of their slots makes."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import islice

from django.db.models import QuerySet
from msgspec.structs import replace

from duels import wording
from duels.logbook import references
from duels.players.models import Player
from duels.services import authority
from duels.services.chores import Chore
from duels.services.operations import Operation, operation
from ledger import clock, store
from ledger.chain import canonical
from ledger.locks import writing
from ledger.lookout import Lookout, Moment
from tournaments import selectors
from tournaments.models import Schedule, Slot, Tournament
from tournaments.rules import commands, events
from tournaments.rules.schedule import Run, Timetable, carried_over, parse
from tournaments.selectors.timetables import present_runs, starts_of
from tournaments.services import codes, descriptions, setup, sharing
from tournaments.services.operated import OperatedTournament

SLOTS_PER_STEP = 20
STARTS_TOLD = 5
logger = logging.getLogger(__name__)
_lookout = Lookout(lambda now: [_due(now)])
_making = Chore("make the tournaments of schedule")


def add(*, fields: object, by: Player | None = None) -> Schedule:
    schedule, timetable = Schedule(id=store.new_id()), parse(fields)
    about = references.to("schedule", schedule.id)
    with operation("Add a schedule", by, about=about, needs=authority.ORGANISER) as op:
        sharing.give_to_creator(op, schedule.id, by)
        _set_timetable(schedule, timetable)
        op.say(f"{timetable.name} is added.", *descriptions.described(timetable.tournament))
        op.say(*descriptions.carrying_over(timetable))
        codes.keep(op, schedule.id, timetable.tournament)
        _save(op, schedule, [])
    return schedule


def edit(
    *, schedule_id: str, fields: object, by: Player | None = None, reason: str = "", move_runs: bool = True
) -> Schedule:
    """Fields that are not given stay as they are. With `move_runs`, an open run takes the new time."""
    with _operating(schedule_id, "Edit a schedule", by, reason) as (op, schedule, runs):
        old = schedule.timetable
        new = parse(setup.merged(old.as_fields(), fields))
        codes.keep(op, schedule_id, new.tournament, old.tournament)
        if (new := _with_code_hidden(new)) != old:
            op.say(*descriptions.changes(old.as_fields(), new.as_fields()))
            _set_timetable(schedule, new)
            moves = carried_over(new, runs, clock.now()) if move_runs else {}
            runs = [_move(op, schedule, run, moves[run]) if run in moves else _leave(op, run) for run in runs]
            _save(op, schedule, runs)
    return schedule


def set_paused(*, schedule_id: str, paused: bool, by: Player | None = None, reason: str = "") -> Schedule:
    title = "Pause a schedule" if paused else "Resume a schedule"
    with _operating(schedule_id, title, by, reason) as (op, schedule, runs):
        if schedule.paused != paused:
            schedule.paused = paused
            op.say("It makes no tournament until you resume it." if paused else "It makes tournaments again.")
            _save(op, schedule, [_leave(op, run) for run in runs])
    return schedule


def remove(*, schedule_id: str, by: Player | None = None, reason: str = "") -> None:
    with _operating(schedule_id, "Remove a schedule", by, reason) as (op, schedule, runs):
        op.about = ""
        op.say(f"The schedule {schedule.name} and its season table go. The tournaments that it made stay.")
        for run in runs:
            _leave(op, run)
        op.write(lambda: codes.forget(schedule_id))
        op.write(schedule.delete)


def _move(op: Operation, schedule: Schedule, run: Run, slot: datetime) -> Run:
    op.write(lambda: schedule.slots.filter(starts_at=run.slot).delete())
    op.write(lambda: schedule.slots.create(starts_at=slot, tournament=run.tournament))
    if run.tournament and run.starts_at == run.slot:  # one whose time was set by hand keeps it
        tournament = OperatedTournament(op, run.tournament)
        tournament.run(commands.Edit(replace(tournament.state.definition, starts_at=slot), op.note))
        return Run(slot, run.tournament, slot)
    op.say(f"No tournament is made for {references.to_time(slot)}, since that run has been made already.")
    return _leave(op, replace(run, slot=slot))


def _leave(op: Operation, run: Run) -> Run:
    if run.starts_at:
        tournament, start = references.to("tournament", run.tournament), references.to_time(run.starts_at)
        op.say(f"{tournament} is already open. It stays as it is, and starts on {start}.")
    return run


def _save(op: Operation, schedule: Schedule, runs: Sequence[Run]) -> None:
    if not schedule.paused:
        zone = schedule.timetable.timezone
        starts = islice(starts_of(schedule, runs, clock.now()), STARTS_TOLD)
        op.say(f"The next runs: {'; '.join(wording.when_in(zone, start) for start in starts)}.")
    op.write(lambda: _aim_after(schedule, clock.now()))


@contextmanager
def _operating(
    schedule_id: str, title: str, by: Player | None, reason: str
) -> Iterator[tuple[Operation, Schedule, list[Run]]]:
    needs = authority.Need("organiser", "schedule", schedule_id)
    with operation(title, by, reason, about=references.to("schedule", schedule_id), needs=needs) as op:
        schedule = selectors.schedule(schedule_id) if op.is_preview else _lock(schedule_id)
        yield op, schedule, present_runs([schedule_id])[schedule_id]


def make_due_tournaments() -> None:
    if _lookout.sees_any():
        _making.do_each(_due(clock.now()).values_list("id", flat=True), _make_due)


def _due(now: Moment) -> QuerySet[Schedule]:
    return Schedule.objects.filter(due_at__lte=now).order_by("due_at", "id")


def _make_due(schedule_id: str) -> None:
    with writing():
        schedule = _lock(schedule_id)
        for _ in range(SLOTS_PER_STEP):
            slot = schedule.next_slot
            if not slot or not schedule.due_at or schedule.due_at > clock.now():
                return
            if slot > clock.now() and _is_held_up(schedule):
                return
            if not schedule.slots.filter(starts_at=slot).exists():  # it may be from before an edit or a pause
                Slot.objects.create(schedule=schedule, starts_at=slot, tournament=_make(schedule, slot))
            _aim_after(schedule, slot)


def _is_held_up(schedule: Schedule) -> bool:
    """By a run that is past its start and still waits for its players. No more may pile up behind it."""
    overdue = Tournament.objects.filter(schedule=schedule.id, status="open", starts_at__lte=clock.now())
    return overdue.exclude(follows=None).exists()


def _make(schedule: Schedule, slot: datetime) -> str | None:
    if slot <= clock.now():
        logger.warning(
            "Schedule %s skips its slot at %s, which passed before it was made.", schedule.id, slot
        )
        return None
    timetable = schedule.timetable
    linked = (
        [events.SeasonLinked(_last_run(schedule, slot), timetable.promote)] if timetable.carry_over else []
    )
    made = setup.create_from(timetable.definition_for(slot), schedule=schedule.id, then=linked)
    codes.hand_on(schedule.id, made)
    return made


def _last_run(schedule: Schedule, slot: datetime) -> str | None:
    earlier = schedule.slots.filter(starts_at__lt=slot).exclude(tournament=None).order_by("-starts_at")
    return earlier.values_list("tournament", flat=True).first()


def _with_code_hidden(timetable: Timetable) -> Timetable:
    return replace(timetable, tournament=timetable.tournament.with_code_hidden())


def _set_timetable(schedule: Schedule, timetable: Timetable) -> None:
    schedule.name, schedule.definition = timetable.name, canonical(_with_code_hidden(timetable))


def _aim_after(schedule: Schedule, moment: datetime) -> None:
    timetable = schedule.timetable
    schedule.next_slot = None if schedule.paused else next(timetable.slots_after(moment), None)
    schedule.due_at = timetable.opens_at(schedule.next_slot) if schedule.next_slot else None
    schedule.save()


def _lock(schedule_id: str) -> Schedule:
    return selectors.schedule(schedule_id, Schedule.objects.select_for_update(no_key=True))
