"""Tables that follow from a stream's state, and can be checked against it or rebuilt from it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from django.db import connection, models

from ledger import sql
from ledger.changes import announce

State = TypeVar("State")
Row = dict[str, Any]
Rows = dict[Any, Row]  # by primary key
Change = tuple[Row | None, Row | None]  # before, after
Action = Literal["put", "update", "delete"]
ROWS_PER_WRITE = 250


class Write(NamedTuple):
    """One statement, and the values of its columns for each row."""

    table: str
    action: Action
    columns: tuple[str, ...]
    rows: list[list[Any]]


@dataclass(frozen=True)
class Projection(Generic[State]):
    """`changes` is for a table too big to compare whole: it asks the state what has changed in it.

    `other_columns` do not follow from this stream alone. They have defaults, and are left as they are.
    `announces` is a column, and gives the topic (`ledger.changes`) for each value that is written in it.
    """

    model: type[models.Model]
    stream_column: str
    make_rows: Callable[[State], Iterable[Row]]
    on_append: Callable[[list[Change]], None] | None = None
    changes: Callable[[State], Iterable[Change]] | None = None
    other_columns: tuple[str, ...] = ()
    announces: tuple[str, Callable[[Any], str]] | None = None

    @property
    def table(self) -> str:
        return self.model._meta.db_table

    @cached_property
    def _key_columns(self) -> tuple[str, ...]:
        return tuple(field.attname for field in self.model._meta.pk_fields)

    @cached_property
    def _columns(self) -> tuple[str, ...]:
        names = (field.attname for field in self.model._meta.concrete_fields)
        return tuple(name for name in names if name not in self.other_columns)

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
        changes = changes_between(before, after)
        for write in self.writes(changes) if changes else ():
            self.execute(write)
        return changes

    def replace(self, stream: str, rows: Rows) -> None:
        """Without reading the old rows, which may be spoiled past reading."""
        with connection.cursor() as cursor:
            cursor.execute(f'DELETE FROM {self.table} WHERE "{self.stream_column}" = %s', [stream])
        self.write({}, rows)

    def writes(self, changes: Iterable[Change]) -> Iterator[Write]:
        waiting: dict[tuple[Action, tuple[str, ...]], list[list[Any]]] = defaultdict(list)
        for before, after in changes:
            if before != after:
                action, columns = statement = self._statement_for(before, after)
                row = after or before or {}
                waiting[statement].append(sql.adapted(row[column] for column in columns))
                if len(waiting[statement]) == ROWS_PER_WRITE:
                    yield Write(self.table, action, columns, waiting.pop(statement))
        for (action, columns), rows in waiting.items():
            yield Write(self.table, action, columns, rows)

    def _statement_for(self, before: Row | None, after: Row | None) -> tuple[Action, tuple[str, ...]]:
        if after is None:
            return "delete", self._key_columns
        if before is None or not self.changes:
            return "put", self._columns
        # SQLite rewrites the index of every column that is set, even to the value it had.
        return "update", (*(c for c in self._columns if before[c] != after[c]), *self._key_columns)

    def execute(self, write: Write) -> None:
        clause = _clause(self._key_columns, write.action, write.columns)
        if write.action == "put":
            sql.insert(self.table, write.columns, write.rows, otherwise=clause)
        else:
            verb = "DELETE FROM" if write.action == "delete" else "UPDATE"
            sql.execute_many(f"{verb} {self.table} {clause}", write.rows)
        if self.announces and self.announces[0] in write.columns:
            column, topic_of = write.columns.index(self.announces[0]), self.announces[1]
            announce(topic_of(row[column]) for row in write.rows if row[column])


@cache
def _clause(keys: tuple[str, ...], action: Action, columns: tuple[str, ...]) -> str:
    """How the statement ends."""

    def each(template: str, names: Iterable[str], separator: str = ", ") -> str:
        return separator.join(template.format(f'"{name}"') for name in names)

    others, this_row = [c for c in columns if c not in keys], f"WHERE {each('{} = ?', keys, ' AND ')}"
    if action == "put":
        otherwise = f"UPDATE SET {each('{0} = excluded.{0}', others)}" if others else "NOTHING"
        return f"ON CONFLICT ({each('{}', keys)}) DO {otherwise}"
    return this_row if action == "delete" else f"SET {each('{} = ?', others)} {this_row}"


def changes_between(before: Rows, after: Rows) -> list[Change]:
    if before == after:
        return []
    gone: list[Change] = [(row, None) for key, row in before.items() if key not in after]
    return gone + [(before.get(key), row) for key, row in after.items() if before.get(key) != row]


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
