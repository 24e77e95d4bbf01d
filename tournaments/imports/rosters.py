"""Reading a roster: CSV or xlsx, with a `username` column and perhaps a `seed`, as people save them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from duels.players import names
from duels.rules.refusals import Refusal
from tournaments.imports import files
from tournaments.rules.definition import MAX_PLAYERS

MAX_BYTES = 2 * 1024 * 1024
MAX_UNPACKED_BYTES = 16 * 1024 * 1024
MAX_ROWS, MAX_COLUMNS = 20_000, 100
MAX_ROWS_ABOVE_HEADER = 50
MAX_PROBLEMS_NAMED = 10
SEPARATORS = ",;\t|"
TOTALS = ("total", "totals", "totale", "totaal", "subtotal", "sum", "summe", "gesamt")

Cells = Sequence[object]


class Row(NamedTuple):
    number: int  # as a spreadsheet counts it
    username: str
    seed: int | None


def read(content: bytes, name: str) -> list[Row]:
    """Every row, or a refusal that names the bad ones."""
    files.within(MAX_BYTES, content, name)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise _unreadable(name, "is an old or password-protected Excel file. Save it as plain .xlsx or .csv")
    for rows in _sheets(content, name) if content.startswith(b"PK\x03\x04") else _readings(content, name):
        numbered = enumerate(rows, start=1)
        for _, cells in islice(numbered, MAX_ROWS_ABOVE_HEADER):
            header = _as_header(cells)
            if "username" in header:
                return _players(name, header, numbered)
    raise _unreadable(name, "has no column headed 'username'. Put that word above the players' names")


def refuse(name: str, problems: Sequence[tuple[int, str]]) -> Refusal:
    named = [f"row {number}: {why}" for number, why in problems[:MAX_PROBLEMS_NAMED]]
    more = [f"and {len(problems) - len(named)} more rows."] if len(problems) > len(named) else []
    return Refusal("invalid_request", "\n".join([f"Nobody was entered from {name}.", *named, *more]))


def _unreadable(name: str, why: str) -> Refusal:
    return Refusal("invalid_request", f"{name} {why}.")


def _as_header(cells: Cells) -> list[str]:
    return [re.sub(r"[\W_]", "", _text(cell)).casefold() for cell in cells]


def _players(name: str, header: list[str], numbered: Iterator[tuple[int, Cells]]) -> list[Row]:
    if twice := [column for column in ("username", "seed") if header.count(column) > 1]:
        raise _unreadable(name, f"has two columns headed {twice[0]!r}. Keep one")
    rows: list[Row] = []
    problems: list[tuple[int, str]] = []
    seen: dict[str | int, int] = {}
    for number, cells in numbered:
        # The header comes again where two lists were pasted together.
        if not any(map(_text, cells)) or _as_header(cells) == header:
            continue
        if number > MAX_ROWS or len(rows) + len(problems) == MAX_PLAYERS:
            raise Refusal("too_large", f"{name} has more than {MAX_PLAYERS:,} players or {MAX_ROWS:,} rows.")
        by_column = dict(zip(header, cells, strict=False))
        try:
            row = Row(number, _username(by_column.get("username")), _seed(by_column.get("seed")))
        except ValueError as error:
            problems.append((number, str(error)))
            continue
        if (first := seen.setdefault(names.key(row.username), number)) != number:
            problems.append((number, f"{row.username!r} is already in row {first}."))
        elif row.seed and (first := seen.setdefault(row.seed, number)) != number:
            problems.append((number, f"Seed {row.seed} is already given in row {first}."))
        else:
            rows.append(row)
    if len(rows) > 1 and names.key((last := rows[-1]).username) in TOTALS:
        why = f"{last.username!r} looks like a row of totals. Delete it or, if it is a player, move it up."
        problems.append((last.number, why))
    if problems:
        raise refuse(name, sorted(problems))
    if not rows:
        raise _unreadable(name, "has no players under its header")
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else re.sub(r"^[\s\ufeff\u200b]+|[\s\ufeff\u200b]+\Z", "", str(cell)[:200])


def _username(cell: object) -> str:
    if isinstance(cell, (date, time, timedelta, bool)):
        raise ValueError(
            f"The spreadsheet took this name for {cell}. Format the cell as text, and retype it."
        )
    # ="007" and '007 are the usual ways to make a spreadsheet keep text.
    username = re.sub(r'^="(.*)"$|^\'(.*)$', r"\1\2", _text(cell))
    if not username:
        raise ValueError("The username is empty.")
    if problem := names.problem(username):
        raise ValueError(f"{username[:40]!r} cannot be a username. {problem}")
    return names.tidy(username)


def _seed(cell: object) -> int | None:
    if not (text := _text(cell)):
        return None
    plain = unicodedata.normalize("NFKC", text).replace(",", ".")
    # Not "1.000" or "1,000", which is one in some countries and a thousand in others.
    is_number = re.fullmatch(r"\+?[0-9]{1,9}(\.(0{0,2}|0{4,}))?|[0-9](\.[0-9]{1,15})?[eE]\+?0?[0-9]", plain)
    if not is_number or not 1 <= (seed := Decimal(plain)) <= MAX_PLAYERS or seed % 1:
        raise ValueError(
            f"{text[:40]!r} is not a seed. Give plain digits from 1 to {MAX_PLAYERS}, or nothing."
        )
    return int(seed)


def _readings(content: bytes, name: str) -> Iterator[Iterable[Cells]]:
    """With each separator in turn. Only the right one leaves `username` alone in a cell."""
    text = files.decode(content, name)
    declared = re.match(r'"?sep=(.)"?[^\w\n]*\n', text, re.IGNORECASE)
    for separator in declared[1] if declared else _likeliest_first(text):
        yield _csv_rows(text, separator, name)


def _likeliest_first(text: str) -> list[str]:
    header = next((line for line in text[:20_000].split("\n") if re.search(r"(?i)user[\W_]*name", line)), "")
    return sorted(SEPARATORS, key=header.count, reverse=True)


def _csv_rows(text: str, separator: str, name: str) -> Iterator[Cells]:
    lines, done = io.StringIO(text).readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                # A stray quote would silently swallow the next players into one cell.
                list(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            done = reader.line_num
            yield cells[:MAX_COLUMNS]
    except csv.Error:
        why = f"cannot be read as CSV from line {done + 1}. Look there for a quotation mark left open"
        raise _unreadable(name, why) from None


def _sheets(content: bytes, name: str) -> list[list[Cells]]:
    import openpyxl  # here, because it is slow to import and most processes never need it

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal("too_large", f"{name} unpacks to over {MAX_UNPACKED_BYTES // 2**20} MiB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [_sheet(sheet, name) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Refusal:
        raise
    except Exception:  # a damaged file can fail in any of openpyxl's parsers
        raise _unreadable(name, "is not a readable xlsx file. Save it again as .xlsx or .csv") from None


def _sheet(sheet: Any, name: str) -> list[Cells]:
    sheet.reset_dimensions()  # some programs record them wrongly
    found = islice(sheet.iter_rows(), MAX_ROWS)
    rows: list[Cells] = [[_as_shown(cell) for cell in cells[:MAX_COLUMNS]] for cells in found]
    rest = sheet.iter_rows(min_row=MAX_ROWS + 1, values_only=True) if len(rows) == MAX_ROWS else ()
    if any(map(any, islice(rest, 2**20))):
        raise Refusal("too_large", f"{name} has more than {MAX_ROWS:,} rows.")
    return rows


def _as_shown(cell: Any) -> object:
    """A membership number such as 007 is often the number 7, formatted as 000."""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value
