"""Searching a tournament's big collections, whether they are in memory or in the database.

In memory, a collection is a plain dictionary. A stored tournament has an `Overlay` in its place, which
reads rows as they are asked for, and an audit has an `Indexed`. The rules use the functions below, and
never know which they have.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
EVERYTHING = slice(None)


class Index(NamedTuple):
    """The attributes that a search must equal, and those that order what it finds. Each is a column too."""

    by: tuple[str, ...]
    order: tuple[str, ...]


class Source(Protocol[Key, Value]):
    """Stored rows. They do not change while a command is decided, so each is read only once."""

    loaded: dict[Key, Value | None]  # None for a key that has no row

    def get(self, key: Key) -> Value | None: ...
    def load(self, keys: Iterable[Key]) -> None: ...
    def find(self, index: Index, values: Sequence[object], part: slice, since: Any) -> dict[Key, Value]: ...
    def count_before(self, index: Index, values: Sequence[object], bound: Any) -> int: ...


class Overlay(MutableMapping[Key, Value]):
    """Stored rows, under the `changes` made to them since. None stands for a row that was removed."""

    def __init__(self, source: Source[Key, Value], in_order: Index) -> None:
        self.source, self.in_order = source, in_order
        self.changes: dict[Key, Value | None] = {}

    def copy(self) -> "Overlay[Key, Value]":
        other = Overlay(self.source, self.in_order)
        other.changes = self.changes.copy()
        return other

    def __getitem__(self, key: Key) -> Value:
        value = self.changes[key] if key in self.changes else self.source.get(key)
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Key, value: Value) -> None:
        self.changes[key] = value

    def __delitem__(self, key: Key) -> None:
        self.changes[key] = None

    # These read every row.

    def __iter__(self) -> Iterator[Key]:
        return iter(find(self, self.in_order))

    def __len__(self) -> int:
        return len(find(self, self.in_order))


class Indexed(dict[Key, Value]):
    """For deciding thousands of commands in memory, where to scan for each would be quadratic.

    An index is built by its first search, and each later search sorts in the rows that have changed.
    """

    def __init__(self) -> None:
        self._sorted: dict[Index, dict[tuple[object, ...], list[tuple[Any, ...]]]] = {}
        self._sorted_as: dict[Index, dict[Key, Value | None]] = {}  # the rows that have changed since

    def __setitem__(self, key: Key, value: Value) -> None:
        self._changing(key)
        super().__setitem__(key, value)

    def __delitem__(self, key: Key) -> None:
        self._changing(key)
        super().__delitem__(key)

    def _changing(self, key: Key) -> None:
        for old in self._sorted_as.values():
            old.setdefault(key, self.get(key))

    def find(self, index: Index, values: tuple[object, ...], part: slice, since: Any) -> dict[Key, Value]:
        if index not in self._sorted:
            self._sorted[index], self._sorted_as[index] = defaultdict(list), dict.fromkeys(self)
        for key, old in self._sorted_as[index].items():
            if old is not None:
                listed, entry = self._place(index, key, old)
                del listed[bisect_left(listed, entry)]
            if key in self:
                insort(*self._place(index, key, self[key]))
        self._sorted_as[index] = {}
        listed = self._sorted[index][values]
        found = listed if since is None else listed[bisect_left(listed, (since,)) :]
        return {entry[-1]: self[entry[-1]] for entry in found[part]}

    def _place(self, index: Index, key: Key, row: Value) -> tuple[list[tuple[Any, ...]], tuple[Any, ...]]:
        listed = self._sorted[index][tuple(getattr(row, name) for name in index.by)]
        return listed, (*(getattr(row, name) for name in index.order), key)


def load(rows: Mapping[Key, Value], keys: Iterable[Key]) -> None:
    """Say which rows are about to be needed, so that one query reads them all."""
    if isinstance(rows, Overlay):
        rows.source.load(keys)


def find(
    rows: Mapping[Key, Value], index: Index, *values: object, part: slice = EVERYTHING, since: Any = None
) -> dict[Key, Value]:
    """In the index's order, from where the first attribute of that order reaches `since`."""
    if isinstance(rows, Indexed):
        return rows.find(index, values, part, since)
    if not isinstance(rows, Overlay):
        return _scan(rows.items(), index, values, part, since)
    if not rows.changes:
        return rows.source.find(index, values, part, since)
    enough = slice(None if part.stop is None else part.stop + len(rows.changes))  # each may hide a stored row
    merged = rows.source.find(index, values, enough, since) | rows.changes
    return _scan(((k, row) for k, row in merged.items() if row is not None), index, values, part, since)


def first(rows: Mapping[Key, Value], index: Index, *values: object, since: Any = None) -> Value | None:
    return next(iter(find(rows, index, *values, part=slice(1), since=since).values()), None)


def count_before(rows: Mapping[Key, Value], index: Index, *values: object, bound: Any) -> int:
    """How many `find` would give before the first attribute of the order reaches `bound`."""
    if isinstance(rows, Overlay) and not rows.changes:
        return rows.source.count_before(index, values, bound)
    return sum(getattr(row, index.order[0]) < bound for row in find(rows, index, *values).values())


def _scan(
    items: Iterable[tuple[Key, Value]], index: Index, values: Sequence[object], part: slice, since: Any
) -> dict[Key, Value]:
    found = list(items)
    for name, value in zip(index.by, values, strict=True):
        found = [item for item in found if getattr(item[1], name) == value]
    if since is not None:
        found = [item for item in found if getattr(item[1], index.order[0]) >= since]
    order = attrgetter(*index.order)
    return dict(sorted(found, key=lambda item: order(item[1]))[part])
