"""Reading schedules and their seasons."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from django.db.models import QuerySet

from duels.rules.refusals import Refusal
from ledger import clock, store
from tournaments import models, shapes
from tournaments.rules.schedule import Run, next_starts
from tournaments.selectors.finishes import season as season  # where the first release had it
from tournaments.selectors.tournaments import EVERYTHING

NEXT_RUNS_SHOWN = 3


def schedule(schedule_id: str, among: QuerySet[models.Schedule] | None = None) -> models.Schedule:
    rows = models.Schedule.objects.all() if among is None else among
    found = rows.filter(id=schedule_id).first() if store.is_id(schedule_id) else None
    if not found:
        raise Refusal("not_found", f"There is no schedule {schedule_id!r}. Check the id.")
    return found


def schedules(part: slice = EVERYTHING) -> list[shapes.Schedule]:
    return shown_schedules(list(models.Schedule.objects.order_by("name", "id")[part]))


def shown_schedule(row: models.Schedule) -> shapes.Schedule:
    return shown_schedules([row])[0]


def shown_schedules(rows: Sequence[models.Schedule]) -> list[shapes.Schedule]:
    runs = present_runs([row.id for row in rows])
    return [
        shapes.Schedule(
            id=row.id,
            paused=row.paused,
            next=list(islice(starts_of(row, runs[row.id], clock.now()), NEXT_RUNS_SHOWN)),
            **row.timetable.as_fields() | {"tournament": row.timetable.tournament.public_fields()},
        )
        for row in rows
    ]


def starts_of(row: models.Schedule, runs: Sequence[Run], after: datetime) -> Iterator[datetime]:
    return next_starts(None if row.paused else row.timetable, runs, after)


def present_runs(schedule_ids: Sequence[str]) -> dict[str, list[Run]]:
    """Those of the last day, and those to come."""
    still_open = models.Tournament.objects.filter(status="open", schedule__in=schedule_ids)
    starts = dict(still_open.values_list("id", "starts_at"))
    recent = models.Slot.objects.filter(starts_at__gt=clock.now() - timedelta(days=1))
    runs = defaultdict(list)
    for slot in recent.filter(schedule__in=schedule_ids).order_by("starts_at"):
        runs[slot.schedule_id].append(Run(slot.starts_at, slot.tournament, starts.get(slot.tournament or "")))
    return runs
