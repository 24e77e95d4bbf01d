"""Reading schedules and their seasons."""

from datetime import date
from itertools import islice
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone

from duels.players import accounts
from duels.rules.refusals import Refusal
from ledger import store
from tournaments import models, shapes
from tournaments.rules import season as season_rules
from tournaments.selectors.tournaments import EVERYTHING, state

NEXT_RUNS_SHOWN = 3


def schedule(schedule_id: str, among: QuerySet[models.Schedule] | None = None) -> models.Schedule:
    rows = models.Schedule.objects.all() if among is None else among
    found = rows.filter(id=schedule_id).first() if store.is_id(schedule_id) else None
    if not found:
        raise Refusal("not_found", f"There is no schedule {schedule_id!r}. Check the id.")
    return found


def schedules(part: slice = EVERYTHING) -> list[shapes.Schedule]:
    return [shown_schedule(row) for row in models.Schedule.objects.order_by("name", "id")[part]]


def shown_schedule(row: models.Schedule) -> shapes.Schedule:
    timetable = row.timetable
    runs = [] if row.paused else list(islice(timetable.slots_after(timezone.now()), NEXT_RUNS_SHOWN))
    return shapes.Schedule(id=row.id, paused=row.paused, next=runs, **timetable.as_fields())


def season(
    row: models.Schedule, since: date | None = None, until: date | None = None
) -> list[shapes.SeasonStanding]:
    """Over the finished tournaments that started on those local days, both included."""
    zone = ZoneInfo(row.timetable.timezone)
    finished = models.Tournament.objects.filter(schedule=row.id, status="finished").order_by("starts_at")
    table = season_rules.table(
        state(tournament_id)
        for tournament_id, started_at in finished.values_list("id", "starts_at")
        if started_at and (since or date.min) <= started_at.astimezone(zone).date() <= (until or date.max)
    )
    names = accounts.usernames(line.player for line in table)
    return [shapes.SeasonStanding(x.rank, names[x.player], x.points, x.tournaments, x.titles) for x in table]
