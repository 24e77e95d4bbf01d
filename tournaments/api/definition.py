"""Definitions and timetables, for the OpenAPI schema. The rules are what reads them."""

from typing import Any

from duels.web.schema import changes_to, reference
from tournaments.rules.definition import Definition
from tournaments.rules.schedule import Timetable

EXAMPLE = {"name": "Friday Cup", "max_players": 8, "stages": [{"format": "single_elimination"}]}


def _body(schema: dict[str, Any], example: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"allOf": [schema], "examples": [example]}}


DEFINITION = _body(reference(Definition), EXAMPLE)
CHANGES = _body(changes_to(Definition), {"max_players": 16})
TIMETABLE = _body(reference(Timetable), {"name": "Fridays", "cron": "0 20 * * 5", "tournament": EXAMPLE})
TIMETABLE_CHANGES = _body(changes_to(Timetable), {"cron": "0 21 * * 5"})
