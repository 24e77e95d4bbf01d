"""A definition in sentences, and what an edit changes in one."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice, pairwise
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings

from duels import wording
from duels.logbook import references
from tournaments.rules.definition import Definition, StagePlan
from tournaments.rules.duration import longest_seconds
from tournaments.rules.schedule import Timetable

DAY_SECONDS = 86_400
STARTS_COMPARED = 13  # a year of months
MAX_QUOTED = 200


def lasting(seconds: int) -> str:
    """
    >>> lasting(604_800), lasting(5_400), lasting(70)
    ('7 days', '1 h 30 min', '70 s')
    """
    days, rest = divmod(seconds, DAY_SECONDS)
    if days > 1 and not rest:
        return f"{days:,} days"
    return f"{seconds} s" if seconds < 600 and seconds % 60 else wording.duration(seconds)


def described(definition: Definition) -> list[str]:
    stages = enumerate(definition.stages, start=1)
    told = [f"Stage {number}: {_stage(plan)}." for number, plan in stages]
    return [*told, *_conditions(definition), length(definition)]


def _conditions(definition: Definition) -> Iterator[str]:
    if not definition.rated:
        yield "Its duels change no rating."
    if definition.bots != "allow":
        yield f"Only {'bots' if definition.bots == 'only' else 'people'} can be entered."
    if definition.min_rating is not None:
        yield f"Players who enter themselves need a rating of at least {definition.min_rating}."
    if definition.max_rating is not None:
        yield f"Players who enter themselves need a rating of at most {definition.max_rating}."
    if definition.waiting_list:
        yield "Until the start, entries go on a waiting list once it is full."


def carrying_over(timetable: Timetable) -> list[str]:
    count = timetable.promote
    moves = f" Between two divisions, {count} {'goes' if count == 1 else 'go'} up and as many go down."
    said = "Each run takes over the players of the last, and waits for that one to end."
    return [said + moves * bool(count)] if timetable.carry_over else []


def overrun(timetable: Timetable, now: datetime) -> list[str]:
    """A warning, if a league's calendar is longer than the time between two of its starts."""
    definition = timetable.tournament
    if not all(plan.round_seconds for plan in definition.stages):
        return []
    # On the local clock, so that a week in which the clocks change is still a week.
    zone, slots = ZoneInfo(timetable.timezone), islice(timetable.slots_after(now), STARTS_COMPARED)
    gaps = [later - earlier for earlier, later in pairwise(slot.astimezone(zone) for slot in slots)]
    calendar = longest_seconds(definition, settings.RULES, definition.capacity)
    if not gaps or calendar <= (gap := int(min(gaps).total_seconds())):
        return []
    result = "start late" if timetable.carry_over else "overlap"
    return [
        f"With a full field its calendar lasts {lasting(calendar)}, but two starts can be {lasting(gap)} "
        f"apart. Runs would then {result}. To avoid that, have fewer players, more groups or shorter rounds."
    ]


def length(definition: Definition) -> str:
    longest = longest_seconds(definition, settings.RULES, definition.capacity)
    field = f"With a full field of {definition.capacity:,}"
    if all(plan.round_seconds for plan in definition.stages):
        return f"{field} its calendar lasts {lasting(longest)}."
    if all(plan.is_arena for plan in definition.stages):
        return f"With the games that are finished after its end, it lasts at most {lasting(longest)}."
    return f"{field} it lasts at most {lasting(longest)}, if everyone takes every second of every duel."


def changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    """Between two sets of fields, each named as in a file."""
    before, after = dict(_flattened(old)), dict(_flattened(new))
    for name in before | after:
        if before.get(name) == after.get(name):
            continue
        if name.endswith("entry code"):  # `codes.keep` tells of a new one
            yield from [] if after.get(name) else ["The entry code is removed."]
        elif name.endswith("description"):
            yield _of_description(after.get(name))
        else:
            yield f"{name.capitalize()} changes from {_value(before.get(name))} to {_value(after.get(name))}."


def _of_description(text: object) -> str:
    """On one line, since the log has a sentence on each."""
    line = " ".join(str(text or "").split())
    quoted = line[:MAX_QUOTED] + "…" * (len(line) > MAX_QUOTED)
    return f"The description becomes “{quoted}”." if line else "The description is removed."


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
        plan.round_seconds and f"rounds of {lasting(plan.round_seconds)}",
        plan.duration_seconds and f"for {lasting(plan.duration_seconds)}",
        plan.max_duels and f"at most {plan.max_duels:,} duels each",
        plan.duels > 1 and f"{plan.duels} duels a match",
        plan.final_duels and f"{plan.final_duels} in the final",
        plan.tiebreaks and f"ties broken by {' then '.join(plan.tiebreaks).replace('_', ' ')}",
        plan.third_place and "with a match for third place",
        plan.advance and f"{plan.advance} go on{' from each' if plan.groups > 1 else ''}",
    ]
    return ", ".join(str(detail) for detail in details if detail)
