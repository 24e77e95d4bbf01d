"""Tables that follow from a stream's state, and can be checked against it or rebuilt from it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, Generic, TypeVar

from django.db import connection, models

from ledger import sql

State = TypeVar("State")
Row = dict[str, Any]
Rows = dict[Any, Row]  # by primary key
Change = tuple[Row | None, Row | None]  # before, after


@dataclass(frozen=True)
class Projection(Generic[State]):
    model: type[models.Model]
    stream_column: str
    make_rows: Callable[[State], Iterable[Row]]
    on_append: Callable[[list[Change]], None] | None = None

    @property
    def table(self) -> str:
        return self.model._meta.db_table

    @cached_property
    def _key_columns(self) -> list[str]:
        return [field.attname for field in self.model._meta.pk_fields]

    @cached_property
    def _columns(self) -> list[str]:
        return [field.attname for field in self.model._meta.concrete_fields]

    @cached_property
    def _key(self) -> Callable[[Row], Any]:
        return itemgetter(*self._key_columns)

    def rows(self, state: State | None) -> Rows:
        return {} if state is None else {self._key(row): row for row in self.make_rows(state)}

    def stored(self, streams: Sequence[str]) -> dict[str, Rows]:
        found: dict[str, Rows] = defaultdict(dict)
        query = self.model._default_manager.filter(**{f"{self.stream_column}__in": streams})
        for row in query.values(*self._columns):
            found[row[self.stream_column]][self._key(row)] = row
        return found

    def write(self, before: Rows, after: Rows) -> list[Change]:
        """Store only what differs: most actions in a game change no row at all."""
        if before == after:
            return []
        gone = [key for key in before if key not in after]
        changed = [key for key, row in after.items() if before.get(key) != row]
        self._execute(self._delete, self._key_columns, [before[key] for key in gone])
        self._execute(self._upsert, self._columns, [after[key] for key in changed])
        return [(before.get(key), after.get(key)) for key in gone + changed]

    def replace(self, stream: str, rows: Rows) -> None:
        """Without reading the old rows, which may be spoiled past reading."""
        with connection.cursor() as cursor:
            cursor.execute(f'DELETE FROM {self.table} WHERE "{self.stream_column}" = %s', [stream])
        self.write({}, rows)

    @cached_property
    def _delete(self) -> str:
        matches = " AND ".join(f'"{column}" = ?' for column in self._key_columns)
        return f"DELETE FROM {self.table} WHERE {matches}"

    @cached_property
    def _upsert(self) -> str:
        columns, keys = (", ".join(f'"{c}"' for c in names) for names in (self._columns, self._key_columns))
        updates = ", ".join(f'"{c}" = excluded."{c}"' for c in self._columns if c not in self._key_columns)
        return (
            f"INSERT INTO {self.table} ({columns}) VALUES ({', '.join(['?'] * len(self._columns))})"
            f" ON CONFLICT ({keys}) DO {f'UPDATE SET {updates}' if updates else 'NOTHING'}"
        )

    def _execute(self, statement: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
        if rows:
            sql.execute_many(statement, [sql.adapted(row[column] for column in columns) for row in rows])


def difference(stored: Rows, expected: Rows) -> str | None:
    """The first way in which stored rows are not the expected ones, in words."""
    if stored == expected:
        return None
    for key, row in expected.items():
        if key not in stored:
            return f"lacks the row {key}"
        for column, value in row.items():
            if stored[key][column] != value:
                return f"has {column} = {stored[key][column]} in row {key}, where the events give {value}"
    return f"has a row {next(key for key in stored if key not in expected)} that no event explains"
