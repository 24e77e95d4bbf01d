"""A schedule: a tournament that recurs in local time. Slots are known by their start in UTC."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from msgspec import Struct
from msgspec.structs import asdict, replace

from duels.rules.refusals import Invalid
from duels.rules.span import is_zone as is_zone  # where the first release had it
from tournaments.rules.definition import MAX_GROUP, Definition
from tournaments.rules.parsing import parse as parse_definition
from tournaments.rules.reading import Fields

MAX_OPENS_MINUTES = 60 * 24 * 60
_ANY_START = datetime(2000, 1, 1, tzinfo=UTC)


class Timetable(Struct, frozen=True):
    name: str
    cron: str
    tournament: Definition
    timezone: str = "UTC"
    opens_minutes: int = 1_440
    carry_over: bool = False
    promote: int = 0

    def slots_after(self, moment: datetime) -> Iterator[datetime]:
        for local in CronSim(self.cron, moment.astimezone(ZoneInfo(self.timezone))):
            # From inside the hour that repeats in autumn, cronsim can answer with a time already past.
            if (slot := local.astimezone(UTC)) > moment:
                yield slot

    def opens_at(self, slot: datetime) -> datetime:
        return slot - timedelta(minutes=self.opens_minutes)

    def definition_for(self, slot: datetime) -> Definition:
        is_league = any(stage.round_seconds for stage in self.tournament.stages)
        zone = self.tournament.timezone or (self.timezone if is_league else None)
        return replace(self.tournament, starts_at=slot, timezone=zone)

    def as_fields(self) -> dict[str, Any]:
        return asdict(self) | {"tournament": self.tournament.as_fields()}


class Run(Struct, frozen=True):
    """A slot that has been dealt with. `starts_at` is set while its tournament is open and has a time."""

    slot: datetime
    tournament: str | None
    starts_at: datetime | None = None


def next_starts(timetable: Timetable | None, runs: Sequence[Run], after: datetime) -> Iterator[datetime]:
    """Of the open runs, and of the slots yet to be made. A schedule that is paused has no timetable."""
    dealt_with = {run.slot for run in runs}
    slots = (slot for slot in timetable.slots_after(after) if slot not in dealt_with) if timetable else ()
    return heapq.merge(
        sorted(run.starts_at for run in runs if run.starts_at and run.starts_at > after), slots
    )


def carried_over(timetable: Timetable, runs: Sequence[Run], now: datetime) -> dict[Run, datetime]:
    """The slots of an edited timetable that runs already made will fill, so that no day gets a second one.

    An open run takes the nearest slot to come. One that has started or was cancelled takes the nearest only
    if that is on its own day. Where two runs want the same slot, the nearer gets it.
    """
    zone, wishes = ZoneInfo(timetable.timezone), []
    for run in runs:
        slot = _nearest(timetable, run.slot, after=now if run.starts_at else _ANY_START)
        if slot and (run.starts_at or slot.astimezone(zone).date() == run.slot.astimezone(zone).date()):
            wishes.append((abs(slot - run.slot), slot, run))
    taken, moves = {run.slot for run in runs}, {}
    for _, slot, run in sorted(wishes, key=lambda wish: wish[:2]):
        if slot > now and slot not in taken:
            taken.add(slot)
            moves[run] = slot
    return moves


def _nearest(timetable: Timetable, moment: datetime, after: datetime) -> datetime | None:
    local = (moment + timedelta(seconds=1)).astimezone(ZoneInfo(timetable.timezone))
    before: Iterable[datetime] = islice(CronSim(timetable.cron, local, reverse=True), 1)
    later = islice(timetable.slots_after(max(moment, after)), 1)
    slots = [slot.astimezone(UTC) for slot in (*before, *later) if slot > after]
    return min(slots, key=lambda slot: abs(slot - moment), default=None)


def parse(given: object) -> Timetable:
    errors: dict[str, str] = {}
    fields = Fields(given, Timetable.__struct_fields__, errors)
    fields.line("name")
    example = '"0 20 * * 5" for Fridays at 20:00'
    why = f"Must be minute, hour, day, month and weekday of a time that comes, such as {example}."
    fields.take("cron", _is_cron(fields.given.get("cron")), why, required=True)
    fields.zone("timezone")
    fields.flag("carry_over")
    fields.number("promote", 0, MAX_GROUP // 2)
    fields.number("opens_minutes", 1, MAX_OPENS_MINUTES)
    tournament = _tournament(fields)
    if errors or not tournament:
        raise Invalid(errors)
    timetable = Timetable(**fields.values, tournament=tournament)
    if (minutes := tournament.check_in_minutes or 0) > timetable.opens_minutes:
        raise Invalid({"opens_minutes": f"Must be at least {minutes}, so that check-in has its full time."})
    if timetable.promote and not (timetable.carry_over and tournament.stages[0].has_tiers):
        raise Invalid({"promote": "Needs carry_over, and a first stage whose grouping is tiers."})
    return timetable


def _tournament(fields: Fields) -> Definition | None:
    given = fields.given.get("tournament")
    if not isinstance(given, Mapping):
        fields.refuse("tournament", "Must be the definition of a tournament, with at least its stages.")
        return None
    if given.get("starts_at") is not None:
        fields.refuse("tournament.starts_at", "Remove this: each slot of the schedule gives the start.")
    try:
        defaults = {"name": fields.values.get("name", "?")}
        return replace(parse_definition({**defaults, **given, "starts_at": _ANY_START}), starts_at=None)
    except Invalid as invalid:
        for field, why in invalid.errors.items():
            fields.refuse(f"tournament.{field}", why)
        return None


def _is_cron(cron: object) -> bool:
    if not isinstance(cron, str) or len(cron) > 200 or len(cron.split()) != 5:
        return False
    try:
        return any(CronSim(cron, _ANY_START))
    except (CronSimError, ValueError):
        return False
