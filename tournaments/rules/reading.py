"""Reading the fields of a JSON or TOML object, and noting for each bad one what would be right."""

import difflib
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any

from duels.rules.span import is_zone

MAX_NAME_LENGTH = 100
MAX_TEXT_LENGTH = 2_000


class Fields:
    """A missing or null field is left out of `values`, so that it takes its default."""

    def __init__(self, given: object, known: Collection[str], errors: dict[str, str], path: str = "") -> None:
        self.values: dict[str, Any] = {}
        self.given: Mapping[str, Any] = given if isinstance(given, Mapping) else {}
        self._errors, self._prefix = errors, f"{path}." if path else ""
        if not isinstance(given, Mapping):
            errors[path or "definition"] = f"Must be an object with the fields {', '.join(known)}."
        for name in [str(name)[:40] for name in self.given if name not in known][:10]:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The fields here are: {', '.join(known)}."
            self.refuse(name, f"Unknown field. {hint}")

    def has(self, name: str) -> bool:
        return self.given.get(name) is not None

    def refuse(self, name: str, why: str) -> None:
        self._errors.setdefault(self._prefix + name, why)

    def take(self, name: str, is_right: bool, otherwise: str, *, required: bool = False) -> None:
        if self.has(name) and is_right:
            self.values[name] = self.given[name]
        elif self.has(name):
            self.refuse(name, otherwise)
        elif required:
            self.refuse(name, f"Required. {otherwise}")

    def number(self, name: str, least: int, most: int) -> None:
        value = self.given.get(name)
        is_right = type(value) is int and least <= value <= most
        self.take(name, is_right, f"Must be a whole number from {least:,} to {most:,}.")

    def flag(self, name: str) -> None:
        self.take(name, isinstance(self.given.get(name), bool), "Must be true or false.")

    def choice(self, name: str, choices: tuple[str, ...], *, required: bool = False) -> None:
        why = f"Must be one of: {', '.join(choices)}."
        self.take(name, self.given.get(name) in choices, why, required=required)

    def choices(self, name: str, choices: tuple[str, ...]) -> None:
        given = self.given.get(name)
        chosen = tuple(given) if isinstance(given, list | tuple) else ()
        is_right = bool(chosen) and all(each in choices and chosen.count(each) == 1 for each in chosen)
        self.take(name, is_right, f"Must be a list of some of these, each once: {', '.join(choices)}.")
        if name in self.values:
            self.values[name] = chosen

    def line(self, name: str, *, required: bool = True) -> None:
        """A line of text. Control characters could rewrite the terminal that prints it."""
        value = self.given.get(name)
        text = " ".join(value.split()) if isinstance(value, str) else ""
        is_right = 0 < len(text) <= MAX_NAME_LENGTH and _is_printable(text)
        self.take(name, is_right, f"Must be text of 1 to {MAX_NAME_LENGTH} characters.", required=required)
        if name in self.values:
            self.values[name] = text

    def code(self, name: str) -> None:
        self.line(name, required=False)

    def text(self, name: str) -> None:
        value = self.given.get(name)
        lines = [" ".join(line.split()) for line in value.splitlines()] if isinstance(value, str) else []
        text = "\n".join(lines).strip()
        is_right = isinstance(value, str) and len(text) <= MAX_TEXT_LENGTH and all(map(_is_printable, lines))
        self.take(name, is_right, f"Must be plain text of at most {MAX_TEXT_LENGTH:,} characters.")
        if name in self.values:
            self.values[name] = text

    def zone(self, name: str) -> None:
        self.take(name, is_zone(self.given.get(name)), "Must be a zone such as Europe/Rome.")

    def time(self, name: str) -> None:
        moment = instant(self.given.get(name))
        self.take(name, bool(moment), "Must be a time with its offset, such as 2027-01-08T20:00:00+01:00.")
        if moment:
            self.values[name] = moment


def _is_printable(text: str) -> bool:
    return text.replace("\u200d", "").isprintable()  # the joiner within an emoji


def instant(value: object) -> datetime | None:
    """In UTC, or None for anything that is not a time with an offset.

    >>> str(instant("2027-01-08T20:00+01:00")), instant("2027-01-08T20:00")
    ('2027-01-08 19:00:00+00:00', None)
    """
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        return None
    if isinstance(moment, datetime) and moment.tzinfo and 2000 <= moment.year < 3000:
        return moment.astimezone(UTC)
    return None
