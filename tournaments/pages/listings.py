"""Tournaments as the lines of a list."""

from collections.abc import Iterable

from msgspec import Struct

from tournaments import layout, models, selectors, shapes


class Listing(Struct):
    tournament: shapes.Tournament
    formats: str


def formats(tournament: shapes.Tournament) -> str:
    return " → ".join(layout.format_name(stage["format"]) for stage in tournament.stages)


def listings(rows: Iterable[models.Tournament]) -> list[Listing]:
    return [Listing(tournament, formats(tournament)) for tournament in map(selectors.shown, rows)]
