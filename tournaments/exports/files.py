"""The files that people take away: a tournament's results, and new accounts' links."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC
from itertools import count
from typing import NamedTuple

import msgspec
from django.utils.text import slugify

from duels.players.links import url
from duels.players.models import PasswordLink
from duels.rules.refusals import Invalid
from ledger.locks import reading
from tournaments import selectors
from tournaments.exports import drawing
from tournaments.shapes import Full, Match, Tournament

FORMATS = ("csv", "json", "text", "xlsx")
PARTS = ("standings", "matches")
MATCHES_PER_READ = 10_000

_CSV = "text/csv; charset=utf-8"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MAX_STEM = 60
_OF_A_MATCH = (
    *("match", "stage", "round", "group", "bracket", "player_1", "player_2"),
    *("status", "winner", "decided_by"),
)
_OF_A_FIXTURE = ("closes_at", "missed_score")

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
    with reading():
        shown = selectors.tournament(tournament_id)
        # ASCII letters, digits, '_' and '-' alone, which no header or file system minds.
        stem = f"{slugify(shown.name)[:_MAX_STEM].strip('-_') or 'tournament'}-{shown.id}"
        if format == "json":
            return Export(f"{stem}.json", "application/json", _json(shown))
        if format == "text":
            return Export(f"{stem}.txt", "text/plain; charset=utf-8", _text(shown))
        if format == "csv":
            table = _standings(shown) if part == "standings" else _matches(shown)
            return Export(f"{stem}-{part}.csv", _CSV, _csv(table))
        tables = {"standings": _standings(shown), "matches": _matches(shown)}
    return Export(f"{stem}.xlsx", _XLSX, _xlsx(tables))


def links(given: Iterable[PasswordLink]) -> Export:
    """Whoever holds this file can set these players' passwords."""
    rows = [(link.player.username, url(link)) for link in given]
    return Export("password-links.csv", _CSV, _csv([("username", "link"), *rows]))


def _json(shown: Tournament) -> bytes:
    # Each match is encoded as it is read, which takes a fraction of the memory.
    matches = [msgspec.Raw(msgspec.json.encode(match)) for match in _each_match(shown)]
    with selectors.opened(shown.id) as t:
        stages = [selectors.standings(t, stage.number) for stage in t.stages]
        fields = Full(shown, selectors.entries(t), [], selectors.standings(t), stages).as_json()
    return msgspec.json.format(msgspec.json.encode(fields | {"matches": matches})) + b"\n"


def _text(shown: Tournament) -> bytes:
    with selectors.opened(shown.id) as t:
        entries = [] if t.stages else selectors.entries(t)
        lines = drawing.for_chat(shown, entries, selectors.standings(t), selectors.matches(t, t.unfinished()))
    return "".join(f"{line}\n" for line in lines).encode()


def _each_match(shown: Tournament) -> Iterator[Match]:
    """The tournament is opened again for each part, since it remembers every row that it has read."""
    for start in count(step=MATCHES_PER_READ):
        with selectors.opened(shown.id) as t:
            part = selectors.matches(t, selectors.find_matches(t, slice(start, start + MATCHES_PER_READ)))
            is_last = start + MATCHES_PER_READ >= t.match_count
        yield from part
        if is_last:
            return


def _standings(shown: Tournament) -> Table:
    """It is a roster too. Before the start it holds the entries, with no results."""
    with selectors.opened(shown.id) as t:
        entries, standings = selectors.entries(t), selectors.standings(t)
    # A stage's own seeds repeat from stage to stage, which a roster must not.
    seeds = {entry.player: entry.seed for entry in entries}
    results = ("stage", "group", "wins", "draws", "losses", "match_points")
    names = dict.fromkeys(name for x in standings for name in x.tiebreaks)
    tiebreaks = [name for name in names if name not in ("seed", *results)]
    moves = ["moves"] * any(x.moves for x in standings)
    bot = ["bot"] * any(e.bot for e in entries)
    header = ("rank", "username", "seed", "status", *results, *tiebreaks, "tournament", *moves, *bot)
    name = shown.name
    rows: list[Sequence[Cell]] = [
        (
            *(x.rank, x.player, seeds.get(x.player), x.status),
            *(getattr(x, result) for result in results),
            *(x.tiebreaks.get(tiebreak) for tiebreak in tiebreaks),
            name,
            *[x.moves] * len(moves),
            *[_yes_or_no(x.bot)] * len(bot),
        )
        for x in standings
    ]
    rows = rows or [
        (
            None,
            e.player,
            e.seed,
            e.status,
            *(e.group if r == "group" else None for r in results),
            name,
            *[_yes_or_no(e.bot)] * len(bot),
        )
        for e in entries
    ]
    return [header, *rows]


def _yes_or_no(flag: bool) -> str:
    return "yes" if flag else "no"


def _matches(shown: Tournament) -> Table:
    is_league = any(plan.get("round_seconds") for plan in shown.stages)
    found = [(_match(match), _of_a_fixture(match) if is_league else ()) for match in _each_match(shown)]
    duels = max(1, (max((len(row) for row, _ in found), default=0) - len(_OF_A_MATCH)) // 2)
    scores = [f"duel_{duel}_score_{place}" for duel in range(1, duels + 1) for place in (1, 2)]
    header = (*_OF_A_MATCH, *scores, "tournament", *(_OF_A_FIXTURE if is_league else ()))
    for row, last in found:
        row += [*[None] * (len(_OF_A_MATCH) + len(scores) - len(row)), shown.name, *last]
    return [header, *(row for row, _ in found)]


def _of_a_fixture(m: Match) -> tuple[Cell, ...]:
    return f"{m.closes_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if m.closes_at else None, m.missed_score


def _match(m: Match) -> list[Cell]:
    return [
        *(m.id, m.stage, m.round, m.group, m.bracket, *m.players, m.status, m.winner, m.decided_by),
        *(score for pair in m.scores for score in pair),
    ]


def _csv(table: Table) -> bytes:
    out = io.BytesIO()
    # Without the mark, Excel takes it for Windows-1252.
    with io.TextIOWrapper(out, "utf-8-sig", newline="") as text:
        csv.writer(text).writerows(map(_inert, row) for row in table)
        text.flush()
        return out.getvalue()


def _inert(cell: Cell) -> Cell:
    """Only text is marked, so a negative score stays a number."""
    if not isinstance(cell, str):
        return cell
    if cell[:1].isalnum() and ";" not in cell:  # nearly all, and quicker to see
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
