"""A definition in sentences, and what an edit changes in one."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from django.conf import settings

from duels import wording
from duels.logbook import references
from tournaments.rules.definition import Definition, StagePlan
from tournaments.rules.duration import longest_seconds


def described(definition: Definition) -> list[str]:
    stages = enumerate(definition.stages, start=1)
    return [*(f"Stage {number}: {_stage(plan)}." for number, plan in stages), length(definition)]


def length(definition: Definition) -> str:
    longest = wording.duration(longest_seconds(definition, settings.RULES, definition.capacity))
    field = f"With a full field of {definition.capacity:,}"
    return f"{field} it lasts at most {longest}, if everyone takes every second of every duel."


def changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    """Between two sets of fields, each named as in a file."""
    before, after = dict(_flattened(old)), dict(_flattened(new))
    for name in before | after:
        if before.get(name) != after.get(name):
            yield f"{name.capitalize()} changes from {_value(before.get(name))} to {_value(after.get(name))}."


def _flattened(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in fields.items():
        if name == "stages":
            for number, stage in enumerate(value, start=1):
                yield from _flattened(stage, f"{prefix}stage {number}: ")
        elif isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}: ")
        else:
            yield prefix + name.replace("_", " "), value


def _value(value: object) -> str:
    if isinstance(value, datetime):
        return references.to_time(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "the default" if value is None else f"“{value}”" if isinstance(value, str) else f"{value:,}"


def _stage(plan: StagePlan) -> str:
    details = [
        plan.format_rules.name,
        plan.rounds and f"{plan.rounds} rounds",
        plan.groups > 1 and f"{plan.groups} groups",
        plan.duels > 1 and f"{plan.duels} duels a match",
        plan.third_place and "with a match for third place",
        plan.advance and f"{plan.advance} go on{' from each' if plan.groups > 1 else ''}",
    ]
    return ", ".join(str(detail) for detail in details if detail)
