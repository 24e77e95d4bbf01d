"""How each keyed collection of a tournament's state becomes the rows of a table."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from ledger.projections import Change, Projection, Row
from tournaments import models
from tournaments.rules import indexes
from tournaments.rules.keyed import Index, Overlay
from tournaments.rules.match import Match
from tournaments.rules.state import Assignment, Entry, StageLine, Tournament


@dataclass(frozen=True)
class Table:
    """Each of the model's other columns holds the value's attribute of the same name."""

    collection: str  # its name in the state
    model: type[models.StateRow]
    value_type: type
    in_order: Index

    @cached_property
    def key_columns(self) -> list[str]:
        return [field.attname for field in self.model._meta.pk_fields[1:]]

    @cached_property
    def _attributes(self) -> list[str]:
        columns = (field.attname for field in self.model._meta.concrete_fields)
        return [name for name in columns if name not in ("tournament_id", "state", *self.key_columns)]

    @cached_property
    def decoder(self) -> msgspec.json.Decoder[Any]:
        return msgspec.json.Decoder(self.value_type)

    @property
    def projection(self) -> Projection[Tournament]:
        return Projection(self.model, "tournament_id", self._rows, changes=self._changes)

    def _rows(self, t: Tournament) -> Iterator[Row]:
        return (self._row(t, key, value) for key, value in getattr(t, self.collection).items())

    def _changes(self, t: Tournament) -> Iterator[Change]:
        for key, old, new in changed(getattr(t, self.collection)):
            yield old and self._row(t, key, old), new and self._row(t, key, new)

    def _row(self, t: Tournament, key: Any, value: object) -> Row:
        return {
            "tournament_id": t.id,
            **dict(zip(self.key_columns, key if isinstance(key, tuple) else [key], strict=True)),
            "state": msgspec.json.encode(value).decode(),
            **{name: as_column(getattr(value, name)) for name in self._attributes},
        }


def changed(rows: Mapping[Any, Any]) -> Iterator[tuple[Any, Any, Any]]:
    """Each key that differs from what is stored, with its old value and its new one."""
    assert isinstance(rows, Overlay)
    for key, new in rows.changes.items():
        # Whatever is changed or removed was read first, so a row that was never read is a new one.
        if (old := rows.source.loaded.get(key)) != new:
            yield key, old, new


def as_column(value: object) -> object:
    return sortable(value) if isinstance(value, tuple) else value


def sortable(numbers: tuple[float, ...]) -> bytes:
    """Bytes that sort as the numbers do, so that one indexed column can hold any format's order.

    >>> ordered = [(-2.5,), (-1,), (0,), (0, -3), (0, 7), (0.5,), (12,)]
    >>> sorted(ordered[::-1], key=sortable) == ordered
    True
    """
    count = len(numbers)
    bits = struct.unpack(f">{count}Q", struct.pack(f">{count}d", *(number + 0.0 for number in numbers)))
    # A positive float's bits sort as it does, and a negative one's in reverse. Adding 0.0 turned -0.0 to 0.0.
    return struct.pack(f">{count}Q", *(b ^ (2**64 - 1 if b >> 63 else 2**63) for b in bits))


# In the order that they are written, so that a line never names a match that is yet to come.
TABLES = (
    Table("entries", models.Entrant, Entry, indexes.ENTRIES),
    Table("matches", models.Match, Match, indexes.MATCHES),
    Table("lines", models.Line, StageLine, indexes.LINES),
    Table("assignments", models.Assignment, Assignment, indexes.ASSIGNMENTS),
)
