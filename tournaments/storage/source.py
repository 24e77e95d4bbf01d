"""Reading one tournament's rows of one table, as the rules ask for them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ledger import sql
from tournaments.rules.keyed import Index
from tournaments.storage.tables import Table, as_column

NO_LIMIT = 2**31


class StoredRows:
    """It remembers its answers, so use it within one lock or one `reading`."""

    def __init__(self, table: Table, tournament_id: str) -> None:
        self._table, self._tournament_id = table, tournament_id
        self.loaded: dict[Any, Any] = {}
        self._found: dict[object, dict[Any, Any]] = {}

    def get(self, key: Any) -> Any:
        if key not in self.loaded:
            self.load([key])
        return self.loaded[key]

    def load(self, keys: Iterable[Any]) -> None:
        """With one query for all keys that differ only in their last column."""
        missing = [key for key in keys if key not in self.loaded]
        wanted = defaultdict(list)
        for key in missing:
            *shared, last = key if isinstance(key, tuple) else [key]
            wanted[tuple(shared)].append(last)
        *shared_columns, last_column = self._table.key_columns
        for values, lasts in wanted.items():
            where, parameters = self._where(shared_columns, values)
            if sql.is_postgresql():
                self._read(f'{where} AND "{last_column}" = ANY(?)', [*parameters, lasts])
            else:
                among = "IN (SELECT value FROM json_each(?))"
                self._read(f'{where} AND "{last_column}" {among}', [*parameters, json.dumps(lasts)])
        for key in missing:
            self.loaded.setdefault(key, None)

    def find(self, index: Index, values: Sequence[object], part: slice, since: Any) -> dict[Any, Any]:
        start = part.start or 0
        limit = NO_LIMIT if part.stop is None else max(0, part.stop - start)
        search = (index, values, start, limit, since)
        if search not in self._found:
            where, parameters = self._where(index.by, values)
            if since is not None:
                where, parameters = f'{where} AND "{index.order[0]}" >= ?', [*parameters, as_column(since)]
            order = ", ".join(f'"{column}"' for column in index.order)
            self._found[search] = self._read(
                f"{where} ORDER BY {order} LIMIT ? OFFSET ?", [*parameters, limit, start]
            )
        return self._found[search]

    def count_before(self, index: Index, values: Sequence[object], bound: Any) -> int:
        where, parameters = self._where(index.by, values)
        statement = f'SELECT COUNT(*) {where} AND "{index.order[0]}" < ?'
        return int(sql.execute(statement, [*parameters, as_column(bound)])[0][0])

    def _where(self, columns: Sequence[str], values: Sequence[object]) -> tuple[str, list[object]]:
        equal = " AND ".join(f'"{column}" = ?' for column in ("tournament_id", *columns))
        return f"FROM {self._table.model._meta.db_table} WHERE {equal}", [self._tournament_id, *values]

    def _read(self, rest: str, parameters: Sequence[object]) -> dict[Any, Any]:
        keys = ", ".join(f'"{column}"' for column in self._table.key_columns)
        found = {}
        for state, *columns in sql.execute(f"SELECT state, {keys} {rest}", parameters):
            key = tuple(columns) if columns[1:] else columns[0]
            found[key] = self.loaded[key] = self.loaded.get(key) or self._table.decoder.decode(state)
        return found
