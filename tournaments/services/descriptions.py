"""A definition in sentences, and what an edit changes in one."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from django.conf import settings

from duels import wording
from duels.logbook import references
from tournaments.rules.definition import Definition, StagePlan
from tournaments.rules.duration import longest_seconds
from tournaments.rules.schedule import Timetable


def described(definition: Definition) -> list[str]:
    stages = enumerate(definition.stages, start=1)
    told = [f"Stage {number}: {_stage(plan)}." for number, plan in stages]
    return [*told, *_conditions(definition), length(definition)]


def _conditions(definition: Definition) -> Iterator[str]:
    if not definition.rated:
        yield "Its duels change no rating."
    if definition.min_rating is not None:
        yield f"Players who enter themselves need a rating of at least {definition.min_rating}."
    if definition.max_rating is not None:
        yield f"Players who enter themselves need a rating of at most {definition.max_rating}."
    if definition.waiting_list:
        yield "Once it is full, entries go on a waiting list."


def carrying_over(timetable: Timetable) -> list[str]:
    moves = f" Between divisions, {timetable.promote} go up and as many go down." if timetable.promote else ""
    said = f"Each run takes over the players of the last, and waits for that one to end.{moves}"
    return [said] if timetable.carry_over else []


def length(definition: Definition) -> str:
    longest = wording.duration(longest_seconds(definition, settings.RULES, definition.capacity))
    field = f"With a full field of {definition.capacity:,}"
    if all(plan.round_seconds for plan in definition.stages):
        return f"{field} its calendar lasts {longest}."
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
    if isinstance(value, tuple):
        return ", ".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "the default" if value is None else f"“{value}”" if isinstance(value, str) else f"{value:,}"


def _stage(plan: StagePlan) -> str:
    details = [
        plan.format_rules.name,
        plan.rounds and f"{plan.rounds} rounds",
        plan.groups > 1 and f"{plan.groups} {'divisions' if plan.has_tiers else 'groups'}",
        plan.round_seconds and f"rounds of {wording.duration(plan.round_seconds)}",
        plan.duration_seconds and f"for {wording.duration(plan.duration_seconds)}",
        plan.max_duels and f"at most {plan.max_duels:,} duels each",
        plan.duels > 1 and f"{plan.duels} duels a match",
        plan.final_duels and f"{plan.final_duels} in the final",
        plan.tiebreaks and f"ties broken by {' then '.join(plan.tiebreaks)}",
        plan.third_place and "with a match for third place",
        plan.advance and f"{plan.advance} go on{' from each' if plan.groups > 1 else ''}",
    ]
    return ", ".join(str(detail) for detail in details if detail)
