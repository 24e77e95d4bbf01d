from collections.abc import Callable
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from duels import wording
from ledger import clock
from ledger.management.base import table
from tournaments import selectors, shapes
from tournaments.management import arguments
from tournaments.management.sharing import SharingCommand
from tournaments.models import Schedule
from tournaments.rules.schedule import next_starts
from tournaments.selectors.timetables import present_runs
from tournaments.services import descriptions, schedules

MAX_COUNT = 1_000


class Command(SharingCommand):
    kind = "schedule"
    help = "Tournaments that recur, and run with nobody there."
    example = "schedule add weekly-open.toml"

    def add_verbs(self) -> None:
        arguments.add_file(self.verb(self.add, "schedule add weekly-open.toml"))
        edit = self.on_one(self.edit, "weekly-open.toml")
        arguments.add_file(edit)
        edit.add_argument(
            "--leave-runs", action="store_true", help="leave open tournaments at their old time"
        )
        arguments.add_private_reason(edit)
        self.verb(self.list_, "schedule list")
        for handler in (self.pause, self.resume, self.remove):
            arguments.add_private_reason(self.on_one(handler))
        season = self.on_one(self.standings, "--from 2027-01-01 --to 2027-06-30")
        season.add_argument("--from", dest="since", type=arguments.day, metavar="DATE", help="first day")
        season.add_argument("--to", dest="until", type=arguments.day, metavar="DATE", help="last day")
        runs = self.on_one(self.next, "--count 10")
        runs.add_argument("--from", dest="after", type=arguments.time, metavar="TIME", help="default: now")
        runs.add_argument("--count", type=int, default=5, metavar="N", help="default: 5")
        self.add_sharing_verbs()

    def on_one(self, handler: Callable[..., None], more: str = "") -> CommandParser:
        return self.verb_on_one("schedule", handler, more)

    def report(self, row: Schedule) -> None:
        shown = selectors.shown_schedule(row)
        self.show(shown, _table([shown]), *descriptions.overrun(row.timetable, clock.now()))

    def add(self, *, file: Path, **_: Any) -> None:
        """Add one from a JSON or TOML file."""
        with arguments.definition(file) as fields:
            self.report(schedules.add(fields=fields))

    def edit(self, *, id: str, file: Path, leave_runs: bool, reason: str, **_: Any) -> None:
        """Change the fields that a file gives.

        A tournament that is already open moves to the new time, and otherwise stays as it is.
        """
        with arguments.definition(file) as fields:
            self.report(
                schedules.edit(schedule_id=id, fields=fields, reason=reason, move_runs=not leave_runs)
            )

    def list_(self, **_: Any) -> None:
        """List them all."""
        found = selectors.schedules()
        self.show(found, _table(found) if found else "There are no schedules.")

    def pause(self, *, id: str, reason: str, **_: Any) -> None:
        """Make no more tournaments for now."""
        self.report(schedules.set_paused(schedule_id=id, paused=True, reason=reason))

    def resume(self, *, id: str, reason: str, **_: Any) -> None:
        """Go on from the next slot."""
        self.report(schedules.set_paused(schedule_id=id, paused=False, reason=reason))

    def remove(self, *, id: str, reason: str, **_: Any) -> None:
        """Remove it. Tournaments already made stay."""
        schedules.remove(schedule_id=id, reason=reason)
        self.show({"id": id, "removed": True}, f"Removed schedule {id}.")

    def standings(self, *, id: str, since: date | None, until: date | None, **_: Any) -> None:
        """Print its season table."""
        if since and until and since > until:
            raise CommandError("--from must not be later than --to.")
        season = selectors.season(selectors.schedule(id), since, until)
        rows = [(line.rank, line.player, line.points, line.tournaments, line.titles) for line in season]
        drawn = table(["Rank", "Player", "Points", "Tournaments", "Titles"], rows)
        self.show(season, drawn if rows else "No tournament of this season has finished.")

    def next(self, *, id: str, after: datetime | None, count: int, **_: Any) -> None:
        """Print when it will run or, if it is paused, when it would."""
        if not 1 <= count <= MAX_COUNT:
            raise CommandError(f"--count must be from 1 to {MAX_COUNT:,}.")
        timetable = selectors.schedule(id).timetable
        slots = list(islice(next_starts(timetable, present_runs([id])[id], after or clock.now()), count))
        local = [(wording.when_in(timetable.timezone, slot), wording.when(slot)) for slot in slots]
        self.show(slots, table([timetable.timezone, "UTC"], local))


def _table(found: list[shapes.Schedule]) -> Any:
    overdue = selectors.search(status="open").filter(starts_at__lte=clock.now()).exclude(follows=None)
    awaited = dict(overdue.values_list("schedule", "follows"))

    def next_run(s: shapes.Schedule) -> str:
        late = [f"when {awaited[s.id]} is over"] if s.id in awaited else []
        starts = late or [wording.when_in(s.timezone, start) for start in s.next[:1]]
        return ", then ".join(starts + ["paused"] * s.paused)

    columns = ["Id", "Name", "Cron", "Time zone", "Next", *["Players"] * any(s.carry_over for s in found)]
    rows = [(s.id, s.name, s.cron, s.timezone, next_run(s), _carried(s))[: len(columns)] for s in found]
    return table(columns, rows)


def _carried(s: shapes.Schedule) -> str:
    return "carried over" * s.carry_over + f", {s.promote} up and down" * bool(s.promote)
