"""From an organiser's fields to a definition, or to a refusal that names every bad field."""

from datetime import datetime
from typing import get_args

from duels.rules import settings
from duels.rules.refusals import Invalid
from tournaments.rules.definition import Definition, StagePlan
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
    rules = _rules(fields.given["rules"], errors) if fields.has("rules") else {}
    stages = _stages(fields, errors)
    if errors:
        raise Invalid(errors)
    definition = Definition(**fields.values, stages=stages, rules=rules)
    _check_field_sizes(definition)
    return definition


def _read(fields: Fields, struct: type[Definition] | type[StagePlan]) -> None:
    for name, kind, _, is_required, option in options_of(struct):
        if kind is int:
            fields.number(name, *option.limits)
        elif kind in (bool, str, datetime):
            {bool: fields.flag, str: fields.line, datetime: fields.time}[kind](name)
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
        _stage(
            Fields(stage, StagePlan.__struct_fields__, errors, f"stages[{index}]"), index == len(given) - 1
        )
        for index, stage in enumerate(given)
    ]
    return tuple(filter(None, stages))


def _stage(fields: Fields, is_last: bool) -> StagePlan | None:
    _read(fields, StagePlan)
    if is_last and fields.has("advance"):
        fields.refuse("advance", "The last stage has nowhere to advance to. Remove this, or add a stage.")
    if not is_last and not fields.has("advance"):
        fields.refuse("advance", "Required on every stage but the last: how many go on (from each group).")
    if "format" not in fields.values:
        return None
    own = FORMATS[fields.values["format"]].options
    for format, rules in FORMATS.items():
        for option in rules.options:
            if option not in own and fields.has(option):
                fields.refuse(option, f"Only a {format} stage has this. Remove it, or change the format.")
    return StagePlan(**fields.values)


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
