"""Asking about any number of players at once."""

import json
from collections.abc import Iterable

from django.db import connection
from django.db.models.expressions import RawSQL

MAX_PARAMETERS = 500


def among(values: Iterable[int] | Iterable[str]) -> list[int | str] | RawSQL:
    """For an `__in` lookup. A long list becomes one parameter, since SQLite may take only 32,766."""
    listed: list[int | str] = list(values)
    if len(listed) <= MAX_PARAMETERS:
        return listed
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(listed)])
    if isinstance(listed[0], int):
        return RawSQL("SELECT unnest(%s::bigint[])", [listed])
    return RawSQL("SELECT unnest(%s::text[])", [listed])
