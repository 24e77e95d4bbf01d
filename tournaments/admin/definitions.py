"""A tournament's definition as a form. What is valid is for `rules.parsing` alone to say."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, get_args, get_origin

from django import forms
from django.conf import settings

from duels.admin.decisions import DecisionForm
from ledger.chain import canonical
from tournaments.admin import presets
from tournaments.admin.fields import Length, Tiebreaks, choice, code, moment, number, yes_or_no, zone
from tournaments.rules.definition import (
    ABOUT,
    CLOCKS,
    COMMON_OPTIONS,
    ENTRIES,
    HIDDEN_CODE,
    Definition,
    StagePlan,
)
from tournaments.rules.formats import FORMATS
from tournaments.rules.options import Described, options_of
from tournaments.rules.parsing import MAX_STAGES
from tournaments.rules.schedule import Timetable

RULES = {
    "game_seconds": "Seconds for a game",
    "hands": "Hands in a game",
    "starting_points": "Starting points",
    "max_bet": "Largest bet",
    "penalty": "Penalty for a hand",
}
SHORT_GAME_HINT = "300, with a start window of 180, suits a club's evening."
KEPT_CODE_HINT = "The dots stand for the present code. Leave them to keep it, or delete them to have none."
USUAL_UNITS = {"round_seconds": 86_400, "duration_seconds": 60}  # of the fields that are asked as a length


def fields_in(section: str) -> dict[str, forms.Field]:
    return {field.name: _field(field) for field in options_of(Definition) if field.option.section == section}


def _field(field: Described) -> forms.Field:
    option = field.option
    if field.name in USUAL_UNITS:
        return Length(option.label, option.if_empty, option.help, USUAL_UNITS[field.name])
    if field.type is int:
        default = "" if field.default is None else field.default
        return number(option.label, option.if_empty or default, option.help)
    if field.type is bool and option.labels:
        return yes_or_no(option.label, *option.labels)
    if field.type is bool:
        return forms.BooleanField(required=False, initial=field.default, label=option.label)
    if field.type is datetime:
        return moment(option.label, required=field.is_required, help_text=option.help)
    if get_origin(field.type) is tuple:
        return Tiebreaks(option.label, option.if_empty, option.help)
    if field.type is str:
        return _text_field(field)
    return choice(option.label, dict(zip(get_args(field.type), option.labels, strict=True)))


def _text_field(field: Described) -> forms.Field:
    option = field.option
    if option.read_as == "zone":
        return zone(option.label, required=False, help_text=option.help)
    if option.read_as == "code":
        return code(option.label, option.help)
    widget = forms.Textarea({"rows": 3}) if option.read_as == "text" else None
    return forms.CharField(
        required=field.is_required, label=option.label, help_text=option.help, widget=widget
    )


def _rules_fields() -> Iterator[tuple[str, forms.Field]]:
    for name, label in RULES.items():
        hint = SHORT_GAME_HINT if name == "game_seconds" else ""
        yield f"rules_{name}", number(label, getattr(settings.RULES, name), hint)


def _stage_fields(is_first: bool) -> dict[str, forms.Field]:
    format, *others = options_of(StagePlan)
    formats = {key: rules.name for key, rules in FORMATS.items() if is_first or not rules.is_arena}
    fields: dict[str, forms.Field] = {
        format.name: choice(format.option.label, formats if is_first else {"": "No further stage"} | formats)
    }
    for field in sorted(others, key=lambda field: field.name in COMMON_OPTIONS):  # a format's own come first
        fields[field.name] = _field(field)
        owners = [key for key in FORMATS if field.name in _options_of(key)]
        if len(owners) < len(FORMATS):
            fields[field.name].widget.attrs["data-formats"] = " ".join(owners)
    return fields


def _options_of(format: str) -> list[str]:
    rules = FORMATS[format]
    return [option for option in COMMON_OPTIONS + rules.options if option not in rules.lacks]


class DefinitionForm(DecisionForm):
    """Its fields are named as in a refusal: `stages[0].rounds` is `stages_0_rounds`."""

    def chosen_preset(self) -> Timetable | None:
        return presets.timetable(self.initial.get("preset", ""))

    def offered_presets(self) -> list[tuple[str, str, str]]:
        """Not once the form is filled in, since choosing one starts it afresh."""
        return [] if self.subject or self.is_bound else presets.choices()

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
        if definition and definition.entry_code == HIDDEN_CODE:
            self.fields["entry_code"].help_text = KEPT_CODE_HINT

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
            stages.append({option: data[f"stages_{len(stages)}_{option}"] for option in _options_of(format)})
        rules = {name: data[f"rules_{name}"] for name in RULES}
        own = {field.name: data[field.name] for field in options_of(Definition) if field.option.section}
        return own | {"stages": stages, "rules": rules}


def _flattened(definition: Definition) -> Iterator[tuple[str, object]]:
    """An empty field is left out, so that it starts as on a blank form."""
    yield from ((name, value) for name, value in definition.as_fields().items() if value is not None)
    yield from ((f"rules_{name}", value) for name, value in definition.rules.items())
    for index, stage in enumerate(definition.stages):
        for name, value in stage.as_fields().items():
            if value is not None:
                yield f"stages_{index}_{name}", value
