"""The files that people take away: a tournament's results, and new accounts' links."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec
from django.utils.text import slugify

from duels.players.links import url
from duels.players.models import PasswordLink
from duels.rules.refusals import Invalid
from tournaments import selectors
from tournaments.exports import drawing
from tournaments.shapes import Full, Match

FORMATS = ("csv", "json", "text", "xlsx")
PARTS = ("standings", "matches")

_CSV = "text/csv; charset=utf-8"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MAX_STEM = 60

Cell = str | int | float | None
Table = Sequence[Sequence[Cell]]  # the header first


class Export(NamedTuple):
    filename: str
    content_type: str
    content: bytes


def export(tournament_id: str, format: str, part: str = "standings") -> Export:
    """Only a CSV file, which holds one table, needs a `part`."""
    for field, value, choices in (("format", format, FORMATS), ("part", part, PARTS)):
        if value not in choices:
            raise Invalid({field: f"Must be one of: {', '.join(choices)}."})
    full = selectors.full(tournament_id)
    # ASCII letters, digits, '_' and '-' alone, which no header or file system minds.
    stem = f"{slugify(full.tournament.name)[:_MAX_STEM].strip('-_') or 'tournament'}-{full.tournament.id}"
    if format == "json":
        content = msgspec.json.format(msgspec.json.encode(full.as_json())) + b"\n"
        return Export(f"{stem}.json", "application/json", content)
    if format == "text":
        text = "".join(f"{line}\n" for line in drawing.for_chat(full))
        return Export(f"{stem}.txt", "text/plain; charset=utf-8", text.encode())
    tables = {"standings": _standings(full), "matches": _matches(full)}
    if format == "xlsx":
        return Export(f"{stem}.xlsx", _XLSX, _xlsx(tables))
    return Export(f"{stem}-{part}.csv", _CSV, _csv(tables[part]))


def links(given: Iterable[PasswordLink]) -> Export:
    """Whoever holds this file can set these players' passwords."""
    rows = [(link.player.username, url(link)) for link in given]
    return Export("password-links.csv", _CSV, _csv([("username", "link"), *rows]))


def _standings(full: Full) -> Table:
    """It is a roster too. Before the start it holds the entries, with no results."""
    # A stage's own seeds repeat from stage to stage, which a roster must not.
    seeds = {entry.player: entry.seed for entry in full.entries}
    tiebreaks = list(dict.fromkeys(name for x in full.standings for name in x.tiebreaks if name != "seed"))
    results = ("stage", "group", "wins", "draws", "losses", "match_points")
    header = ("rank", "username", "seed", "status", *results, *tiebreaks, "tournament")
    name = full.tournament.name
    rows: list[Sequence[Cell]] = [
        (
            *(x.rank, x.player, seeds.get(x.player), x.status),
            *(getattr(x, result) for result in results),
            *(x.tiebreaks.get(tiebreak) for tiebreak in tiebreaks),
            name,
        )
        for x in full.standings
    ]
    blanks = [None] * len(results)
    return [header, *(rows or [(None, e.player, e.seed, e.status, *blanks, name) for e in full.entries])]


def _matches(full: Full) -> Table:
    duels = max([1, *(len(match.scores) for match in full.matches)])
    header = (
        *("match", "stage", "round", "group", "bracket", "player_1", "player_2"),
        *("status", "winner", "decided_by"),
        *(f"duel_{duel}_score_{place}" for duel in range(1, duels + 1) for place in (1, 2)),
        "tournament",
    )
    return [header, *((*_match(match, duels), full.tournament.name) for match in full.matches)]


def _match(m: Match, duels: int) -> Sequence[Cell]:
    scores = [*m.scores, *[(None, None)] * (duels - len(m.scores))]
    return (
        *(m.id, m.stage, m.round, m.group, m.bracket, *m.players, m.status, m.winner, m.decided_by),
        *(score for pair in scores for score in pair),
    )


def _csv(table: Table) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows(map(_inert, row) for row in table)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel takes it for Windows-1252


def _inert(cell: Cell) -> Cell:
    """Only text is marked, so a negative score stays a number."""
    if not isinstance(cell, str):
        return cell
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
    return ";".join("'" * part.lstrip(' "').startswith(_FORMULA_STARTS) + part for part in cell.split(";"))


def _xlsx(tables: Mapping[str, Table]) -> bytes:
    # Here, because it is slow to import and most processes never need it.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def typed(value: Cell) -> object:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, value)
        cell.data_type, cell.number_format = "s", "@"  # openpyxl would take "=1+1" for a formula
        return cell

    book, out = Workbook(write_only=True), io.BytesIO()
    for name, table in tables.items():
        sheet = book.create_sheet(name.capitalize())
        sheet.freeze_panes = "A2"
        for number, column in enumerate(zip(*table, strict=True), start=1):
            sheet.column_dimensions[get_column_letter(number)].width = 2 + max(len(str(c)) for c in column)
        for row in table:
            sheet.append([typed(value) for value in row])
    book.save(out)
    return out.getvalue()
