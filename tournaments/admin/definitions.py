"""A tournament's definition as a form. What is valid is for `rules.parsing` alone to say."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, get_args, get_origin

from django import forms
from django.conf import settings
from django.utils import timezone

from duels.admin.decisions import DecisionForm
from ledger.chain import canonical
from tournaments.rules.definition import ABOUT, CLOCKS, COMMON_OPTIONS, ENTRIES, Definition, StagePlan
from tournaments.rules.formats import FORMATS
from tournaments.rules.options import Described, options_of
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


def moment(
    label: str, *, required: bool, help_text: str = "", has_seconds: bool = False
) -> forms.DateTimeField:
    step, format = (1, "%Y-%m-%dT%H:%M:%S") if has_seconds else (60, "%Y-%m-%dT%H:%M")
    widget = forms.DateTimeInput({"type": "datetime-local", "step": step}, format=format)
    help_text = f"In {timezone.get_current_timezone_name()} time. {help_text}"
    return forms.DateTimeField(required=required, label=label, widget=widget, help_text=help_text)


def fields_in(section: str) -> dict[str, forms.Field]:
    return {field.name: _field(field) for field in options_of(Definition) if field.option.section == section}


def _field(field: Described) -> forms.Field:
    option = field.option
    if field.type is int:
        default = "" if field.default is None else field.default
        return number(option.label, option.if_empty or default, option.help)
    if field.type is bool:
        return forms.BooleanField(required=False, initial=field.default, label=option.label)
    if field.type is datetime:
        return moment(option.label, required=field.is_required, help_text=option.help)
    if get_origin(field.type) is tuple:
        return forms.CharField(required=False, label=option.label)
    if field.type is str:
        return forms.CharField(required=field.is_required, label=option.label, help_text=option.help)
    return choice(option.label, dict(zip(get_args(field.type), option.labels, strict=True)))


def _rules_fields() -> Iterator[tuple[str, forms.Field]]:
    for name, label in RULES.items():
        hint = SHORT_GAME_HINT if name == "game_seconds" else ""
        yield f"rules_{name}", number(label, getattr(settings.RULES, name), hint)


def _stage_fields(is_first: bool) -> dict[str, forms.Field]:
    format, *others = options_of(StagePlan)
    formats = {key: rules.name for key, rules in FORMATS.items()}
    fields: dict[str, forms.Field] = {
        format.name: choice(format.option.label, formats if is_first else {"": "No further stage"} | formats)
    }
    for field in sorted(others, key=lambda field: field.name in COMMON_OPTIONS):  # a format's own come first
        fields[field.name] = _field(field)
        if owners := [key for key, rules in FORMATS.items() if field.name in rules.options]:
            fields[field.name].widget.attrs["data-formats"] = " ".join(owners)
    return fields


class DefinitionForm(DecisionForm):
    """Its fields are named as in a refusal: `stages[0].rounds` is `stages_0_rounds`."""

    def add_definition_fields(self, definition: Definition | None) -> None:
        self._sections = [("", list(self.fields))]
        self._add_section(ABOUT, fields_in(ABOUT))
        self._add_section(ENTRIES, fields_in(ENTRIES))
        for index in range(MAX_STAGES):
            fields = {f"stages_{index}_{name}": field for name, field in _stage_fields(not index).items()}
            self._add_section(f"Stage {index + 1}", fields)
        self._add_section(CLOCKS, fields_in(CLOCKS) | dict(_rules_fields()))
        if definition:
            self.initial = dict(_flattened(definition)) | dict(self.initial)

    def watch_for_edits(self, fields: Mapping[str, Any]) -> None:
        """A form holds every field, so one that was opened before another's edit would undo it."""
        present = hashlib.sha256(canonical(fields).encode()).hexdigest()[:16]
        self.fields["opened_as"] = forms.CharField(required=False, initial=present, widget=forms.HiddenInput)

    def clean(self) -> None:
        if (opened_as := self.cleaned_data.get("opened_as")) and opened_as != self.fields[
            "opened_as"
        ].initial:
            raise forms.ValidationError(
                "This was edited after you opened the form. Go back, and press Edit again."
            )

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
            options = COMMON_OPTIONS + FORMATS[format].options
            stages.append({option: data[f"stages_{len(stages)}_{option}"] for option in options})
        rules = {name: data[f"rules_{name}"] for name in RULES}
        own = {field.name: data[field.name] for field in options_of(Definition) if field.option.section}
        return own | {"stages": stages, "rules": rules}


def _flattened(definition: Definition) -> Iterator[tuple[str, object]]:
    yield from definition.as_fields().items()
    yield from ((f"rules_{name}", value) for name, value in definition.rules.items())
    for index, stage in enumerate(definition.stages):
        yield from ((f"stages_{index}_{name}", value) for name, value in stage.as_fields().items())
