import calendar
import re
from datetime import date, time
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone

from duels.admin.console import ConsoleAdmin
from duels.admin.decisions import Decision
from duels.rules.refusals import Invalid
from tournaments import drawing, selectors
from tournaments.admin.definitions import DefinitionForm, described, number
from tournaments.models import Schedule
from tournaments.rules.schedule import Timetable, parse
from tournaments.services import schedules

WEEKDAYS = {str((index + 1) % 7): name for index, name in enumerate(calendar.day_abbr)}  # as cron counts them
_WEEKLY = re.compile(r"(\d+) (\d+) \* \* ([0-6](?:,[0-6])*)")


def next_runs(timetable: Timetable) -> list[str]:
    slots = islice(timetable.slots_after(timezone.now()), 5)
    return [drawing.when(slot.astimezone(ZoneInfo(timetable.timezone))) for slot in slots]


class Add(DefinitionForm):
    slug, title, asks_reason = "add", "Add a schedule", False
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

    def consequences(self) -> list[str]:
        timetable = parse(self.all_fields())
        return [f"The next runs: {'; '.join(next_runs(timetable))}.", *described(timetable.tournament)]

    def carry_out(self) -> str:
        self.subject = schedules.add(fields=self.all_fields())
        return f"Added {self.subject}."


class Edit(Add):
    slug, title = "edit", "Edit"

    def carry_out(self) -> str:
        schedules.edit(schedule_id=self.subject.id, fields=self.all_fields())
        return "Edited. Tournaments already made stay as they are."


class Pause(Decision):
    slug, title, asks_reason = "pause", "Pause", False

    @classmethod
    def applies_to(cls, subject: Schedule) -> bool:
        return not subject.paused

    def consequences(self) -> list[str]:
        return ["It makes no more tournaments until you resume it. Those already made still run."]

    def carry_out(self) -> str:
        schedules.set_paused(schedule_id=self.subject.id, paused=True)
        return "Paused."


class Resume(Decision):
    slug, title, asks_reason = "resume", "Resume", False

    @classmethod
    def applies_to(cls, subject: Schedule) -> bool:
        return subject.paused

    def consequences(self) -> list[str]:
        return [f"The next runs: {'; '.join(next_runs(self.subject.timetable))}."]

    def carry_out(self) -> str:
        schedules.set_paused(schedule_id=self.subject.id, paused=False)
        return "Resumed."


class Remove(Decision):
    slug, title, asks_reason = "remove", "Remove", False

    def consequences(self) -> list[str]:
        return ["The schedule and its season table go. The tournaments that it made stay."]

    def carry_out(self) -> str:
        schedules.remove(schedule_id=self.subject.id)
        self.subject = None
        return "Removed."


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
    list_display = ["name", "next_run"]
    ordering = ["name", "id"]

    def next_run(self, schedule: Schedule) -> str:
        return "Paused" if schedule.paused else next(iter(next_runs(schedule.timetable)), "Never")

    def page_context(self, request: HttpRequest, subject: Schedule) -> dict[str, Any]:
        season = Season(request.GET)
        return {
            "about": described(subject.timetable.tournament),
            "runs": next_runs(subject.timetable),
            "made": selectors.search().filter(schedule=subject.id).order_by("-starts_at")[:20],
            "skipped": subject.slots.filter(tournament=None).order_by("-starts_at")[:5],
            "season_form": season,
            "season": selectors.season(subject, **season.days()),
        }
