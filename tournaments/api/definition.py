"""A definition, for the OpenAPI schema. `rules.parsing` is what reads one."""

from typing import Any

from duels.web.schema import reference
from tournaments.rules.definition import Definition

EXAMPLE = {"name": "Friday Cup", "max_players": 8, "stages": [{"format": "single_elimination"}]}
DEFINITION: dict[str, Any] = {"application/json": {"allOf": [reference(Definition)], "examples": [EXAMPLE]}}
CHANGES: dict[str, Any] = {
    "application/json": {
        "type": "object",
        "description": "Any fields of a Definition. Null puts one back to its default.",
        "examples": [{"max_players": 16}],
    }
}
