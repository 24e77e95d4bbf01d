"""Holds every test in this process to what SQLite 3.34 can do, whichever version is installed."""

import re
from functools import lru_cache

_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_NEWER = re.compile(
    r"""\b(RETURNING | DROP\s+COLUMN | MATERIALIZED | (RIGHT|FULL)(\s+OUTER)?\s+JOIN | DISTINCT\s+FROM)\b
    | ->
    | \)\s*STRICT\b
    | \bON\s+CONFLICT\s+DO\s+UPDATE\b | \bON\s+CONFLICT\b.*\bON\s+CONFLICT\b
    | \b(concat|concat_ws|format|if|json_pretty|jsonb\w*|octet_length|string_agg|timediff|unhex|unixepoch)\(
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def imitate(connection, **_):
    if connection.vendor == "sqlite" and _refuse_newer not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _refuse_newer)
        # As Django sets them for that version. So `bulk_create` gives its rows no ids.
        connection.features.can_return_columns_from_insert = False
        connection.features.can_alter_table_drop_column = False


def _refuse_newer(execute, statement, *arguments):
    if found := _newer_part(statement):
        raise AssertionError(f"SQLite 3.34 has no {found[0]}: {statement}")
    return execute(statement, *arguments)


@lru_cache(maxsize=1024)
def _newer_part(statement):
    return _NEWER.search(_QUOTED.sub("''", statement))
