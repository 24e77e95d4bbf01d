"""The kinds of field in the forms of tournaments, schedules, outages, webhooks and chats."""

from collections.abc import Sequence
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils import timezone

from duels import wording
from tournaments import selectors
from tournaments.models import Schedule
from tournaments.rules.definition import HIDDEN_CODE, Tiebreak
from tournaments.rules.formats import FORMATS

UNITS = {86_400: "days", 3_600: "hours", 60: "minutes", 1: "seconds"}
TIEBREAKS: dict[Tiebreak, str] = {
    "head_to_head": "Results against each other",
    "wins": "Most matches won",
    "buchholz": "Opponents' points (Buchholz)",
    "buchholz_cut": "Opponents' points, without the weakest (Buchholz cut)",
    "sonneborn_berger": "Points of the opponents beaten (Sonneborn-Berger)",
    "average_score": "Average score in a game",
    "seed": "Better seed",
}
MOST_OFFERED = 200


def tournament_choice() -> forms.ChoiceField:
    latest = selectors.search(unfinished=True).order_by("-created_at", "-id")[:MOST_OFFERED]
    named = [
        (t.id, f"{t.name} ({wording.when(timezone.localtime(t.starts_at or t.created_at))})") for t in latest
    ]
    return forms.ChoiceField(choices=[("", "Any"), *named], required=False)


def schedule_choice() -> forms.ChoiceField:
    named = Schedule.objects.order_by("name", "id").values_list("id", "name")[:MOST_OFFERED]
    return forms.ChoiceField(choices=[("", "Any"), *named], required=False)


def number(label: str, default: object = "", help_text: str = "") -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": default})
    return forms.IntegerField(required=False, label=label, help_text=help_text, widget=widget)


def choice(label: str, choices: dict[str, str], help_text: str = "") -> forms.ChoiceField:
    return forms.ChoiceField(required=False, label=label, choices=choices, help_text=help_text)


def yes_or_no(label: str, yes: str, no: str) -> forms.TypedChoiceField:
    """Unlike a box, it tells no answer from no."""
    choices = {"True": yes, "False": no}
    return forms.TypedChoiceField(required=False, label=label, choices=choices, coerce="True".__eq__)


def moment(
    label: str, *, required: bool, help_text: str = "", has_seconds: bool = False
) -> forms.DateTimeField:
    step, format = (1, "%Y-%m-%dT%H:%M:%S") if has_seconds else (60, "%Y-%m-%dT%H:%M")
    widget = forms.DateTimeInput({"type": "datetime-local", "step": step}, format=format)
    help_text = f"In {timezone.get_current_timezone_name()} time. {help_text}"
    return forms.DateTimeField(required=required, label=label, widget=widget, help_text=help_text)


def zone(label: str, *, required: bool, help_text: str = "", present: str | None = None) -> forms.ChoiceField:
    """It starts at the operator's own. `present` is offered even if the system does not list it."""
    here = timezone.get_current_timezone_name()
    names = sorted(available_timezones() | {"UTC", here, present or here})
    choices = ({} if required else {"": "None, so UTC"}) | dict(zip(names, names, strict=True))
    return forms.ChoiceField(
        required=required, label=label, choices=choices, initial=here, help_text=help_text
    )


def code(label: str, help_text: str) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"})
    return forms.CharField(
        required=False, label=label, help_text=help_text, widget=widget, validators=[_require_whole_code]
    )


def _require_whole_code(text: str) -> None:
    """Typing after the dots would make a code that nobody can guess or type."""
    if text != HIDDEN_CODE and HIDDEN_CODE[0] in text:
        raise forms.ValidationError("The dots only stand for the old code. Delete them all first.")


class _InOneRow(forms.MultiWidget):
    """The field's label is that of its first input."""

    use_fieldset = False

    def id_for_label(self, id_: str) -> str:
        return f"{id_}_0"


class _LengthInput(_InOneRow):
    def __init__(self, label: str, placeholder: str) -> None:
        amount = forms.NumberInput({"placeholder": placeholder})
        super().__init__({"": amount, "unit": forms.Select({"aria-label": f"Unit: {label}"}, UNITS.items())})

    def decompress(self, value: int | None) -> list[int | None]:
        unit = next(unit for unit in UNITS if (value or 0) % unit == 0)
        return [value // unit, unit] if value else [None, None]


class Length(forms.MultiValueField):
    """Seconds, given as a number and a unit."""

    def __init__(self, label: str, placeholder: str, help_text: str, usual_unit: int) -> None:
        unit = forms.TypedChoiceField(required=False, choices=UNITS, coerce=int)
        super().__init__(
            [forms.IntegerField(required=False), unit],
            required=False,
            label=label,
            help_text=help_text,
            initial=[None, usual_unit],
            widget=_LengthInput(label, placeholder),
        )

    def compress(self, data_list: Sequence[Any]) -> int | None:
        amount, unit = data_list or (None, None)
        return None if amount is None else amount * (unit or 1)


class _TiebreakSelect(forms.Select):
    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        having = [key for key, rules in FORMATS.items() if value in rules.possible_tiebreaks]
        if value and len(having) < len(FORMATS):
            option["attrs"]["data-formats"] = " ".join(having)
        return option


class _TiebreaksInput(_InOneRow):
    def __init__(self, if_empty: str) -> None:
        later = [
            _TiebreakSelect({"aria-label": f"Tie-break {place}"}, [("", "Then…"), *TIEBREAKS.items()])
            for place in range(2, len(TIEBREAKS) + 1)
        ]
        super().__init__([_TiebreakSelect(choices=[("", if_empty), *TIEBREAKS.items()]), *later])

    def decompress(self, value: None) -> list[str]:
        return []


class Tiebreaks(forms.MultiValueField):
    """A list to choose from for each place in the order."""

    def __init__(self, label: str, if_empty: str, help_text: str) -> None:
        places = [forms.ChoiceField(required=False, choices=TIEBREAKS.items()) for _ in TIEBREAKS]
        widget = _TiebreaksInput(if_empty)
        super().__init__(places, required=False, label=label, help_text=help_text, widget=widget)

    def compress(self, data_list: Sequence[str]) -> list[str] | None:
        return list(dict.fromkeys(filter(None, data_list))) or None
