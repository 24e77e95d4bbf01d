"""A sentence names a thing as `[duel k7m2x9qe4wtn]`, and is read with that thing's name as it is then.

So the log follows renames and erasures, its names can be links, and its times are in the reader's zone.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet
from django.utils import timezone

from duels.wording import when

_REFERENCE = re.compile(r"\[([a-z]+) ([0-9a-z]{1,32})\]")


class Referent(NamedTuple):
    """A kind of thing that can be referred to. `run_by` finds those of an organiser, by their id."""

    model: type[Model]
    names: Callable[[Collection[str]], Mapping[str, str]]
    search: Callable[[str], QuerySet[Any]]
    run_by: Callable[[int], QuerySet[Any]] | None = None


class Piece(NamedTuple):
    """Of a sentence. One that names a thing has its `kind` and `id`."""

    text: str
    kind: str = ""
    id: str = ""


REFERENTS: dict[str, Referent] = {}


def register(kind: str, referent: Referent) -> None:
    REFERENTS[kind] = referent


def to(kind: str, id: object) -> str:
    return f"[{kind} {id}]"


def to_time(moment: datetime) -> str:
    return to("time", int(moment.timestamp()))


def found_in(texts: Iterable[str]) -> set[tuple[str, str]]:
    return {(kind, id) for text in texts for kind, id in _REFERENCE.findall(text) if kind in REFERENTS}


class Reader:
    """Looks up every name in these texts, with a query for each kind."""

    def __init__(self, texts: Iterable[str]) -> None:
        ids = defaultdict(set)
        for kind, id in found_in(texts):
            ids[kind].add(id)
        self._names = {kind: REFERENTS[kind].names(ids[kind]) for kind in ids}

    def pieces(self, text: str) -> Iterator[Piece]:
        position = 0
        for found in _REFERENCE.finditer(text):
            yield Piece(text[position : found.start()])
            yield self._piece(found[1], found[2]) or Piece(found[0])
            position = found.end()
        yield Piece(text[position:])

    def plain(self, text: str) -> str:
        """With the id after a name, where a command would need it."""
        return "".join(
            piece.text if piece.kind in ("", "player") else f"{piece.text} ({piece.id})"
            for piece in self.pieces(text)
        )

    def _piece(self, kind: str, id: str) -> Piece | None:
        if kind == "time" and id.isdigit() and len(id) <= 11:
            return Piece(when(timezone.localtime(datetime.fromtimestamp(int(id), UTC))))
        name = self._names.get(kind, {}).get(id)
        return Piece(name, kind, id) if name else None
