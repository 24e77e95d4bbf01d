"""A tournament's definition as a form. What is valid is for `rules.parsing` alone to say."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from django import forms
from django.conf import settings
from django.utils import timezone

from duels.admin.decisions import DecisionForm
from tournaments import layout
from tournaments.rules.definition import COMMON_OPTIONS, FORMAT_OPTIONS, Definition, Format
from tournaments.rules.parsing import MAX_STAGES

RULES = {
    "game_seconds": "Seconds for a game",
    "hands": "Hands in a game",
    "starting_points": "Starting points",
    "max_bet": "Largest bet",
    "penalty": "Penalty for a hand",
}
SHORT_GAME_HINT = "300, with a start window of 180, suits a club's evening."


def number(label: str, default: object = "", help_text: str = "") -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": default})
    return forms.IntegerField(required=False, label=label, help_text=help_text, widget=widget)


def choice(label: str, choices: dict[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, label=label, choices=choices)


def moment(label: str, *, required: bool, help_text: str = "") -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    help_text = f"In {timezone.get_current_timezone_name()} time. {help_text}"
    return forms.DateTimeField(required=required, label=label, widget=widget, help_text=help_text)


def _entry_fields() -> dict[str, forms.Field]:
    return {
        "max_players": number("Most players", "4096"),
        "entry": choice("Who enters players", {"open": "Anyone can enter", "staff": "Only operators"}),
        "check_in_minutes": number("Check-in minutes", "none", "Those who do not check in are dropped."),
        "seeding": choice("Seeding", {"random": "Random", "rating": "By rating", "entry": "Order of entry"}),
    }


def _clock_fields() -> dict[str, forms.Field]:
    fields: dict[str, forms.Field] = {"start_seconds": number("Seconds to start in", 600)}
    for name, label in RULES.items():
        hint = SHORT_GAME_HINT if name == "game_seconds" else ""
        fields[f"rules_{name}"] = number(label, getattr(settings.RULES, name), hint)
    return fields


def _stage_fields(is_first: bool) -> dict[str, forms.Field]:
    formats = {format: layout.format_name(format) for format in get_args(Format)}
    return {
        "format": choice("Format", formats if is_first else {"": "No further stage"} | formats),
        "rounds": number("Rounds", "auto"),
        "groups": number("Groups", 1),
        "legs": number("Times that players meet", 1),
        "third_place": forms.BooleanField(required=False, label="Play for third place"),
        "reset": forms.BooleanField(required=False, initial=True, label="Replay the final if needed"),
        "duels": number("Duels in a match", 1),
        "scoring": choice("A match goes by", {"wins": "Duels won", "points": "Total points"}),
        "break_seconds": number("Seconds between rounds", 0),
        "advance": number("Players who go on", help_text="To the next stage, from each group."),
    }


class DefinitionForm(DecisionForm):
    """Its fields are named as in a refusal: `stages[0].rounds` is `stages_0_rounds`."""

    def add_definition_fields(self, definition: Definition | None) -> None:
        self._sections = [("", list(self.fields))]
        self._add_section("Entries", _entry_fields())
        for index in range(MAX_STAGES):
            fields = {f"stages_{index}_{name}": field for name, field in _stage_fields(not index).items()}
            self._add_section(f"Stage {index + 1}", fields)
        self._add_section("Clocks and rules", _clock_fields())
        if definition:
            self.initial = dict(_flattened(definition)) | dict(self.initial)

    def _add_section(self, title: str, fields: dict[str, forms.Field]) -> None:
        self.fields.update(fields)
        self._sections.append((title, list(fields)))

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names]) for title, names in self._sections]

    def field_named(self, name: str) -> str:
        return re.sub(r"\W+", "_", name.removeprefix("tournament."))

    def definition_fields(self) -> dict[str, Any]:
        data = {name: None if value == "" else value for name, value in self.cleaned_data.items()}
        stages: list[dict[str, Any]] = []
        while format := data.get(f"stages_{len(stages)}_format"):
            options = COMMON_OPTIONS + FORMAT_OPTIONS[format]
            stages.append({option: data[f"stages_{len(stages)}_{option}"] for option in options})
        rules = {name: data[f"rules_{name}"] for name in RULES}
        return {name: data[name] for name in (*_entry_fields(), "start_seconds")} | {
            "stages": stages,
            "rules": rules,
        }


def _flattened(definition: Definition) -> Iterator[tuple[str, object]]:
    yield from definition.as_fields().items()
    yield from ((f"rules_{name}", value) for name, value in definition.rules.items())
    for index, stage in enumerate(definition.stages):
        yield from ((f"stages_{index}_{name}", value) for name, value in stage.as_fields().items())
