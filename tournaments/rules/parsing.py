"""From an organiser's fields to a definition, or to a refusal that names every bad field."""

from collections.abc import Iterator
from datetime import datetime
from typing import get_args, get_origin

from duels.rules import settings
from duels.rules.refusals import Invalid
from tournaments.rules.definition import RATINGS, Definition, StagePlan
from tournaments.rules.formats import FORMATS
from tournaments.rules.options import options_of
from tournaments.rules.reading import Fields

MAX_STAGES = 8


def parse(given: object) -> Definition:
    errors: dict[str, str] = {}
    fields = Fields(given, Definition.__struct_fields__, errors)
    _read(fields, Definition)
    if fields.has("check_in_minutes") and not fields.has("starts_at"):
        fields.refuse("check_in_minutes", "Needs starts_at: check-in opens this long before it.")
    if fields.values.get("min_rating", 0) > fields.values.get("max_rating", RATINGS[1]):
        fields.refuse("max_rating", "Must not be below the lowest rating, min_rating.")
    rules = _rules(fields.given["rules"], errors) if fields.has("rules") else {}
    stages = _stages(fields, errors)
    if errors:
        raise Invalid(errors)
    definition = Definition(**fields.values, stages=stages, rules=rules)
    _check_field_sizes(definition)
    return definition


def _read(fields: Fields, struct: type[Definition] | type[StagePlan]) -> None:
    for name, kind, _, is_required, option in options_of(struct):
        if option.read_as:
            getattr(fields, option.read_as)(name)
        elif get_origin(kind) is tuple:
            fields.choices(name, get_args(get_args(kind)[0]))
        elif kind is int:
            fields.number(name, *option.limits)
        elif kind is str:
            fields.line(name)
        elif kind in (bool, datetime):
            (fields.flag if kind is bool else fields.time)(name)
        else:
            fields.choice(name, get_args(kind), required=is_required)


def _rules(given: object, errors: dict[str, str]) -> dict[str, int]:
    if isinstance(given, dict) and "start_seconds" in given:
        errors["rules.start_seconds"] = "Set start_seconds beside rules, not inside it."
    known = [name for name in settings.LIMITS if name != "start_seconds"]
    fields = Fields(given, known, errors, "rules")
    for name in known:
        fields.number(name, *settings.LIMITS[name])
    for name, why in settings.problems(settings.Rules(**fields.values)).items():
        fields.refuse(name, why)
    return fields.values


def _stages(fields: Fields, errors: dict[str, str]) -> tuple[StagePlan, ...]:
    given = fields.given.get("stages")
    if not isinstance(given, list) or not 1 <= len(given) <= MAX_STAGES:
        example = '[{"format": "single_elimination"}]'
        fields.refuse("stages", f"Must be a list of 1 to {MAX_STAGES} stages, such as {example}.")
        return ()
    stages = [
        _stage(Fields(stage, StagePlan.__struct_fields__, errors, f"stages[{index}]"), index, len(given))
        for index, stage in enumerate(given)
    ]
    return tuple(filter(None, stages))


def _stage(fields: Fields, index: int, count: int) -> StagePlan | None:
    is_last = index == count - 1
    _read(fields, StagePlan)
    if is_last and fields.has("advance"):
        fields.refuse("advance", "The last stage has nowhere to advance to. Remove this, or add a stage.")
    if not is_last and not fields.has("advance"):
        fields.refuse("advance", "Required on every stage but the last: how many go on (from each group).")
    if "format" not in fields.values:
        return None
    plan = StagePlan(**fields.values)
    plain = StagePlan(plan.format)
    # A client may send every default, of whichever format.
    for option in (name for name in fields.values if getattr(plan, name) != getattr(plain, name)):
        owners = [format for format, rules in FORMATS.items() if option in rules.options]
        if owners and plan.format not in owners:
            whose = " or ".join(owners)
            fields.refuse(option, f"Only a {whose} stage has this. Remove it, or change the format.")
    for option, why in _conflicts(plan, is_first=index == 0):
        fields.refuse(option, why)
    return plan


def _conflicts(plan: StagePlan, *, is_first: bool) -> Iterator[tuple[str, str]]:
    format, plain = plan.format_rules, StagePlan(plan.format)
    yield from format.problems(plan, is_first)
    for option in format.lacks:
        if getattr(plan, option) != getattr(plain, option):
            yield option, f"The format {plan.format} has no use for this. Remove it."
    if plan.round_seconds and plan.break_seconds:
        yield (
            "break_seconds",
            "With round_seconds, each round opens as the last one closes. Remove one of them.",
        )
    if not set(plan.tiebreaks or ()) <= set(format.possible_tiebreaks):
        yield "tiebreaks", f"The format {plan.format} has only these: {', '.join(format.possible_tiebreaks)}."


def _check_field_sizes(definition: Definition) -> None:
    """Follow a full field through the stages."""
    players = definition.capacity
    for index, stage in enumerate(definition.stages):
        if players > stage.room and (largest := stage.format_rules.largest_group):
            needed = -(-players // largest)
            fewer = f"stages[{index - 1}].advance" if index else "max_players"
            why = f"A group holds {largest}, so {players:,} players need {needed}. Or lower {fewer}."
            raise Invalid({f"stages[{index}].groups": why})
        if stage.advance and stage.advance > players:
            raise Invalid({f"stages[{index}].advance": f"Must be at most {players:,}, all who can be here."})
        players = stage.advancing_from(players)
        if stage.advance and players < 2:
            raise Invalid({f"stages[{index}].advance": "Must be at least 2, or the next stage has no match."})
