"""A definition in the ledger. A released type of event never gains a field, so later ones go in their own."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from tournaments.rules.definition import Definition, StagePlan

Described = TypeVar("Described", Definition, StagePlan)
_FIRST_FIELDS = {
    Definition: {
        *("name", "stages", "starts_at", "max_players", "entry", "check_in_minutes", "start_seconds"),
        *("seeding", "rules"),
    },
    StagePlan: {
        *("format", "duels", "scoring", "break_seconds", "advance", "third_place", "reset", "groups"),
        *("legs", "rounds"),
    },
}


def first_fields(definition: Definition) -> dict[str, Any]:
    """Those that release 0.1.0 had."""
    return _first(definition) | {"stages": [_first(stage) for stage in definition.stages]}


def _first(struct: Described) -> dict[str, Any]:
    return {name: value for name, value in asdict(struct).items() if name in _FIRST_FIELDS[type(struct)]}


def later_fields(struct: Described) -> dict[str, Any]:
    """The others, where they are not at their defaults."""
    plain = asdict(type(struct)(**_first(struct)))
    return {name: value for name, value in asdict(struct).items() if value != plain[name]}


def with_later_fields(
    definition: Definition, own: Mapping[str, Any], of_stages: Sequence[Mapping[str, Any]]
) -> Definition:
    stages = tuple(_with(*each) for each in zip(definition.stages, of_stages, strict=True))
    return replace(_with(definition, own), stages=stages)


def _with(struct: Described, fields: Mapping[str, Any]) -> Described:
    return msgspec.convert(msgspec.to_builtins(struct) | fields, type(struct))
