import calendar
import re
from datetime import date, time
from functools import partial
from typing import Any, ClassVar
from zoneinfo import available_timezones

from django import forms
from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.http import HttpRequest
from django.utils import timezone

from duels import wording
from duels.admin import sentences
from duels.admin.console import ConsoleAdmin
from duels.admin.decisions import DecisionForm, Reason
from duels.players.models import Player
from duels.rules.refusals import Invalid
from duels.web.paging import page_of
from tournaments import selectors, shapes
from tournaments.admin.definitions import DefinitionForm, number
from tournaments.models import Schedule
from tournaments.selectors.timetables import shown_schedules
from tournaments.services import descriptions, schedules

ROWS = 20
WEEKDAYS = {str((index + 1) % 7): name for index, name in enumerate(calendar.day_abbr)}  # as cron counts them
_WEEKLY = re.compile(r"(\d+) (\d+) \* \* ([0-6](?:,[0-6])*)")


class Add(DefinitionForm):
    slug, title = "add", "Add a schedule"
    reason_is: ClassVar[Reason] = "none"
    name = forms.CharField()
    days = forms.MultipleChoiceField(required=False, choices=WEEKDAYS, widget=forms.CheckboxSelectMultiple)
    at = forms.TimeField(required=False, widget=forms.TimeInput({"type": "time"}, format="%H:%M"))
    cron = forms.CharField(
        required=False, label="Or as cron", help_text="For what days and a time cannot say."
    )

    def prepare(self) -> None:
        zones = [(zone, zone) for zone in sorted(available_timezones() | {"UTC"})]
        here = timezone.get_current_timezone_name()
        self.fields["timezone"] = forms.ChoiceField(label="Time zone", choices=zones, initial=here)
        self.fields["opens_minutes"] = number("Minutes open for entries", 1_440, "Before each start.")
        timetable = self.subject and self.subject.timetable
        if timetable:
            self.initial = timetable.as_fields()
            if weekly := _WEEKLY.fullmatch(timetable.cron):
                self.initial.update(
                    cron="", days=weekly[3].split(","), at=time(int(weekly[2]), int(weekly[1]))
                )
        self.add_definition_fields(timetable and timetable.tournament)
        if timetable:
            self.watch_for_edits(timetable.as_fields())

    def all_fields(self) -> dict[str, Any]:
        data = self.cleaned_data
        if bool(data["cron"]) == bool(data["days"] and data["at"] is not None):
            raise Invalid({"days": "Give days and a time, or else a cron line."})
        cron = data["cron"] or f"{data['at'].minute} {data['at'].hour} * * {','.join(data['days'])}"
        tournament = self.definition_fields()
        if self.subject and (own := self.subject.timetable.tournament.name) != self.subject.name:
            tournament["name"] = own
        fields = {name: data[name] for name in ("name", "timezone", "opens_minutes")}
        return fields | {"cron": cron, "tournament": tournament}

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
    creation = Add
    decisions = [Edit, Pause, Resume, Remove]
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
        season = Season(request.GET)
        days = season.days()
        lines = partial(selectors.part_of_season, subject, since=days.get("since"), until=days.get("until"))
        made = selectors.search().filter(schedule=subject.id).order_by("-starts_at", "id")
        skipped = subject.slots.filter(tournament=None).order_by("-starts_at")
        return {
            "about": descriptions.described(subject.timetable.tournament),
            "runs": _local(selectors.shown_schedule(subject)),
            "made": page_of(made.__getitem__, ROWS, request.GET, "made"),
            "skipped": page_of(skipped.__getitem__, 5, request.GET, "skipped"),
            "season_form": season,
            "season": page_of(lines, 5 * ROWS, request.GET, "season"),
            "log": sentences.latest_about("schedule", subject.id),
        }


def _local(schedule: shapes.Schedule) -> list[str]:
    return [wording.when_in(schedule.timezone, start) for start in schedule.next]
