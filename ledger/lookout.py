"""Asking cheaply whether there is any work, for a task that runs all day and mostly finds none."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import DateTimeField, Expression, QuerySet

from ledger import clock, sql

Moment = datetime | Expression  # a time, or a lookout's blank for one
Queries = Sequence[QuerySet[Any, Any]]


class Lookout:
    """The ORM takes far longer to build a query than the database takes to find nothing.

    So `queries` is called only once, with a blank for the present time, and all are run as one statement.
    Nothing else in them may vary. A query that may have very many rows should be ordered by its index.
    """

    def __init__(self, queries: Callable[[Moment], Queries]) -> None:
        self._queries = queries

    def sees_any(self) -> bool:
        """Whether any of the queries has a row now."""
        statement, parameters = self._compiled
        [now] = sql.adapted([clock.now()])
        return bool(sql.execute(statement, [now if isinstance(p, _Now) else p for p in parameters]))

    @cached_property
    def _compiled(self) -> tuple[str, list[object]]:
        parts = [_shortened(query).query.sql_with_params() for query in self._queries(_Now())]
        statement = " UNION ALL ".join(f"SELECT 1 FROM ({text}) AS found" for text, _ in parts)
        return statement.replace("%s", "?"), [each for _, parameters in parts for each in parameters]


def _shortened(query: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
    """Asked for any one row, PostgreSQL may scan a whole table in the hope of meeting one early."""
    return query.values("pk")[:1] if query.ordered else query.values("pk")


class _Now(Expression):
    output_field = DateTimeField()

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]
