"""A tournament's head, and the state that is made from it by giving it its rows."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from tournaments.rules import indexes, keyed, lines
from tournaments.rules.state import Stage, Tournament
from tournaments.storage.source import StoredRows
from tournaments.storage.tables import TABLES


def head_of(t: Tournament) -> Tournament:
    stages = tuple(replace(s, seeds=(), groups=(), table=() if s.is_closed else None) for s in t.stages)
    return replace(t, stages=stages, **{table.collection: {} for table in TABLES})


def with_rows(head: Tournament) -> Tournament:
    """Each row is read when it is first asked for."""
    overlays = {
        table.collection: keyed.Overlay(StoredRows(table, head.id), table.in_order) for table in TABLES
    }
    stored = replace(head, **overlays)
    return _with_long_fields(stored, _Deferred)


def in_memory(t: Tournament) -> Tournament:
    """All of it, so that it needs the database no more."""
    rows = {table.collection: keyed.find(getattr(t, table.collection), table.in_order) for table in TABLES}
    return _with_long_fields(replace(t, **rows), lambda read: read())


def _with_long_fields(t: Tournament, get: Callable[[Callable[[], tuple[Any, ...]]], Any]) -> Tournament:
    def filled(stage: Stage) -> Stage:
        return replace(
            stage,
            seeds=get(
                lambda: tuple(
                    player for _, player in keyed.find(t.lines, indexes.LINES_BY_SEED, stage.number)
                )
            ),
            groups=get(lambda: _groups(t, stage)),
            table=get(lambda: tuple(lines.table(t, stage))) if stage.is_closed else None,
        )

    # A copy, so that these go on reading `t` as it is now.
    return replace(t.copy(), stages=tuple(map(filled, t.stages)))


def _groups(t: Tournament, stage: Stage) -> tuple[tuple[int, ...], ...]:
    groups: list[list[int]] = [[] for _ in range(stage.group_count)]
    for (_, player), line in keyed.find(t.lines, indexes.LINES_BY_SEED, stage.number).items():
        if line.group:
            groups[line.group - 1].append(player)
    return tuple(map(tuple, groups))


class _Deferred(Sequence[Any]):
    """Stands for a tuple, which is read only if it is looked into."""

    def __init__(self, read: Callable[[], tuple[Any, ...]]) -> None:
        self._read = read

    @cached_property
    def _items(self) -> tuple[Any, ...]:
        return self._read()

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return self._items == other

    def __hash__(self) -> int:
        return hash(self._items)

    def __add__(self, more: tuple[Any, ...]) -> "_Deferred":
        return _Deferred(lambda: self._items + more)
