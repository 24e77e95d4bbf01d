"""A schedule: a tournament that recurs in local time. Slots are known by their start in UTC."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from msgspec import Struct
from msgspec.structs import asdict, replace

from duels.rules.refusals import Invalid
from tournaments.rules.definition import Definition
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

    def slots_after(self, moment: datetime) -> Iterator[datetime]:
        for local in CronSim(self.cron, moment.astimezone(ZoneInfo(self.timezone))):
            # From inside the hour that repeats in autumn, cronsim can answer with a time already past.
            if (slot := local.astimezone(UTC)) > moment:
                yield slot

    def opens_at(self, slot: datetime) -> datetime:
        return slot - timedelta(minutes=self.opens_minutes)

    def definition_for(self, slot: datetime) -> Definition:
        return replace(self.tournament, starts_at=slot)

    def as_fields(self) -> dict[str, Any]:
        return asdict(self) | {"tournament": self.tournament.as_fields()}


def parse(given: object) -> Timetable:
    errors: dict[str, str] = {}
    fields = Fields(given, Timetable.__struct_fields__, errors)
    fields.line("name")
    example = '"0 20 * * 5" for Fridays at 20:00'
    why = f"Must be minute, hour, day, month and weekday of a time that comes, such as {example}."
    fields.take("cron", _is_cron(fields.given.get("cron")), why, required=True)
    fields.take("timezone", is_zone(fields.given.get("timezone")), "Must be a zone such as Europe/Rome.")
    fields.number("opens_minutes", 1, MAX_OPENS_MINUTES)
    tournament = _tournament(fields)
    if errors or not tournament:
        raise Invalid(errors)
    timetable = Timetable(**fields.values, tournament=tournament)
    if (minutes := tournament.check_in_minutes or 0) > timetable.opens_minutes:
        raise Invalid({"opens_minutes": f"Must be at least {minutes}, so that check-in has its full time."})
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


def is_zone(name: object) -> bool:
    try:
        return isinstance(name, str) and bool(ZoneInfo(name))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return False
