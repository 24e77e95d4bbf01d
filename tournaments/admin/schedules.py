import calendar
import re
from datetime import date, time
from functools import partial
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.http import HttpRequest

from duels import wording
from duels.admin import sentences
from duels.admin.console import ConsoleAdmin, operator_of
from duels.admin.decisions import DecisionForm, Reason
from duels.players.models import Player
from duels.rules.refusals import Invalid
from duels.web.paging import page_of
from ledger import clock
from tournaments import selectors, shapes
from tournaments.admin.definitions import DefinitionForm
from tournaments.admin.fields import choice, number, zone
from tournaments.admin.sharing import Share, Unshare
from tournaments.models import Schedule
from tournaments.rules.schedule import parse
from tournaments.selectors.shares import organisers_of
from tournaments.selectors.timetables import shown_schedules
from tournaments.services import descriptions, schedules

ROWS = 20
WEEKDAYS = {str((index + 1) % 7): name for index, name in enumerate(calendar.day_abbr)}  # as cron counts them
_WEEKLY = re.compile(r"(\d+) (\d+) \* \* ([0-6](?:,[0-6])*)")
_MONTHLY = re.compile(r"(\d+) (\d+) ([1-9]|1\d|2[0-8]) \* \*")


def _when(cron: str) -> dict[str, object]:
    """The form's fields for a cron line."""
    if weekly := _WEEKLY.fullmatch(cron):
        days = weekly[3].split(",")
        return {"repeats": "weekly", "cron": "", "days": days, "at": time(int(weekly[2]), int(weekly[1]))}
    if monthly := _MONTHLY.fullmatch(cron):
        day = int(monthly[3])
        return {"repeats": "monthly", "cron": "", "day": day, "at": time(int(monthly[2]), int(monthly[1]))}
    return {"repeats": "cron", "cron": cron}


def _cron(data: dict[str, Any]) -> str:
    repeats, at = data["repeats"] or ("cron" if data["cron"] else "weekly"), data["at"]
    needed = {"weekly": ("days", "at"), "monthly": ("day", "at"), "cron": ("cron",)}[repeats]
    if missing := [name for name in needed if not data[name]]:
        raise Invalid(dict.fromkeys(missing, "Required, to say when it runs."))
    if repeats == "weekly":
        return f"{at.minute} {at.hour} * * {','.join(data['days'])}"
    return f"{at.minute} {at.hour} {data['day']} * *" if repeats == "monthly" else str(data["cron"])


class Add(DefinitionForm):
    slug, title = "add", "Add a schedule"
    reason_is: ClassVar[Reason] = "none"
    name = forms.CharField()
    repeats = choice("Repeats", {"weekly": "Every week", "monthly": "Every month", "cron": "By a cron line"})
    days = forms.MultipleChoiceField(required=False, choices=WEEKDAYS, widget=forms.CheckboxSelectMultiple)
    day = forms.IntegerField(required=False, label="Day of the month", min_value=1, max_value=28)
    at = forms.TimeField(required=False, widget=forms.TimeInput({"type": "time"}, format="%H:%M"))
    cron = forms.CharField(
        required=False, label="Cron line", help_text="Minute, hour, day, month and weekday, as in 0 20 * * 5."
    )

    def prepare(self) -> None:
        stored = self.subject and self.subject.timetable
        self.fields["timezone"] = zone("Time zone", required=True, present=stored and stored.timezone)
        self.fields["opens_minutes"] = number(
            "Minutes open for entries", 1_440, "Before each start. A day is 1440, and a week 10080."
        )
        self.fields["carry_over"] = forms.BooleanField(
            required=False,
            label="Keep the players from run to run",
            help_text="All but those who left or never played. A run then waits for the last one to end.",
        )
        self.fields["promote"] = number("Players who go up", 0, "From each division. As many go down.")
        timetable = stored or self.chosen_preset()
        if timetable:
            self.initial = dict(self.initial) | timetable.as_fields() | _when(timetable.cron)
        if not stored:
            self.initial = {**self.initial, "timezone": self.fields["timezone"].initial}
        self.add_definition_fields(timetable.tournament if timetable else None)
        if stored:
            self.watch_for_edits(stored.as_fields())

    def all_fields(self) -> dict[str, Any]:
        data, tournament = self.cleaned_data, self.definition_fields()
        if self.subject:  # what only a file can give
            own = self.subject.timetable.tournament
            tournament["timezone"] = own.timezone
            if own.name != self.subject.name:
                tournament["name"] = own.name
        names = ("name", "timezone", "opens_minutes", "carry_over", "promote")
        return {name: data[name] for name in names} | {"cron": _cron(data), "tournament": tournament}

    def remarks(self) -> list[str]:
        if not self.is_bound or self.errors:
            return []
        return descriptions.overrun(parse(self.all_fields()), clock.now())

    def carry_out(self) -> object:
        return schedules.add(fields=self.all_fields(), by=self.operator)


class Edit(Add):
    slug, title, reason_is = "edit", "Edit", "private"
    leave_runs = forms.BooleanField(
        required=False,
        label="Leave open runs at their old time",
        help_text="Otherwise a tournament that is already open moves to the new time, with its entries.",
    )

    def carry_out(self) -> object:
        moves = not self.cleaned_data["leave_runs"]
        return schedules.edit(
            schedule_id=self.subject.id, fields=self.all_fields(), move_runs=moves, **self.signed
        )


class Pause(DecisionForm):
    slug, title, reason_is = "pause", "Pause", "private"

    @classmethod
    def obstacle(cls, subject: Schedule, operator: Player) -> str | None:
        return "This schedule is already paused." if subject.paused else None

    def carry_out(self) -> object:
        return schedules.set_paused(schedule_id=self.subject.id, paused=True, **self.signed)


class Resume(DecisionForm):
    slug, title, reason_is = "resume", "Resume", "private"

    @classmethod
    def obstacle(cls, subject: Schedule, operator: Player) -> str | None:
        return None if subject.paused else "This schedule is not paused."

    def carry_out(self) -> object:
        return schedules.set_paused(schedule_id=self.subject.id, paused=False, **self.signed)


class Remove(DecisionForm):
    slug, title, reason_is = "remove", "Remove", "private"

    def carry_out(self) -> None:
        schedules.remove(schedule_id=self.subject.id, **self.signed)


class Season(forms.Form):
    since = forms.DateField(required=False, label="From", widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, label="To", widget=forms.DateInput({"type": "date"}))

    def days(self) -> dict[str, date | None]:
        return self.cleaned_data if self.is_valid() else {}


@admin.register(Schedule)
class ScheduleAdmin(ConsoleAdmin):
    page_template = "admin/console/schedule.html"
    is_for_organisers = True
    creation = Add
    decisions = [Edit, Pause, Resume, Share, Unshare, Remove]
    list_display = ["name", "paused", "next_run"]
    ordering = ["name", "id"]

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        """Finds the next runs of the whole page at once."""
        listing = super().get_changelist_instance(request)
        rows = list(listing.result_list)
        for row, shown in zip(rows, shown_schedules(rows), strict=True):
            row.next_runs = _local(shown)
        return listing

    def next_run(self, schedule: Any) -> str | None:
        return next(iter(schedule.next_runs), None)

    def page_context(self, request: HttpRequest, subject: Schedule) -> dict[str, Any]:
        season, timetable = Season(request.GET), subject.timetable
        days = season.days()
        lines = partial(selectors.part_of_season, subject, since=days.get("since"), until=days.get("until"))
        made = selectors.search().filter(schedule=subject.id).order_by("-starts_at", "id")
        skipped = subject.slots.filter(tournament=None).order_by("-starts_at")
        return {
            "about": [*descriptions.described(timetable.tournament), *descriptions.carrying_over(timetable)],
            "runs": _local(selectors.shown_schedule(subject)),
            "made": page_of(made.__getitem__, ROWS, request.GET, "made"),
            "skipped": page_of(skipped.__getitem__, 5, request.GET, "skipped"),
            "organisers": organisers_of(subject.id),
            "season_form": season,
            "season": page_of(lines, 5 * ROWS, request.GET, "season"),
            "log": sentences.latest_about("schedule", subject.id, operator_of(request)),
        }


def _local(schedule: shapes.Schedule) -> list[str]:
    return [wording.when_in(schedule.timezone, start) for start in schedule.next]
