"""Reading a roster: CSV or xlsx, with a `username` column and perhaps a `seed`, as people save them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from duels.players import names
from duels.rules.refusals import Refusal
from tournaments.imports import files
from tournaments.rules.definition import MAX_PLAYERS

MAX_BYTES = 16 * 1024 * 1024
MAX_UNPACKED_BYTES = 64 * 1024 * 1024
MAX_LAYOUT_BYTES = 16 * 1024 * 1024  # styles and the like, which are parsed whole and not row by row
MAX_ROWS, MAX_COLUMNS = 100_000, 100
MAX_ROWS_ABOVE_HEADER = 50
MAX_PROBLEMS_NAMED = 10
SEPARATORS = ",;\t|"
TOTALS = ("total", "totals", "totale", "totaal", "subtotal", "sum", "summe", "gesamt")
_HOLDS_CELLS = r"(?i)sheet[^/]*\.xml$|sharedStrings"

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
    is_xlsx = content.startswith(b"PK\x03\x04")
    with warnings.catch_warnings(action="ignore"):  # openpyxl's, about styles and extensions
        for rows in _sheets(content, name) if is_xlsx else _readings(content, name):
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


def _too_long(name: str) -> Refusal:
    return Refusal("too_large", f"{name} has more than {MAX_PLAYERS:,} players or {MAX_ROWS:,} rows.")


def _as_header(cells: Cells) -> list[str]:
    return [re.sub(r"[\W_]", "", _text(cell)).casefold() for cell in cells]


def _players(name: str, header: list[str], numbered: Iterator[tuple[int, Cells]]) -> list[Row]:
    if twice := [column for column in ("username", "seed") if header.count(column) > 1]:
        raise _unreadable(name, f"has two columns headed {twice[0]!r}. Keep one")
    rows: list[Row] = []
    problems: list[tuple[int, str]] = []
    seen: dict[str | int, int] = {}
    for number, cells in numbered:
        if not any(_text(cell) for cell in cells if cell not in ("", None)):
            continue
        by_column = dict(zip(header, cells, strict=False))
        # The header comes again where two lists were pasted together.
        if _as_header([by_column.get("username")]) == ["username"] and _as_header(cells) == header:
            continue
        if len(rows) + len(problems) == MAX_PLAYERS:
            raise _too_long(name)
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
    record: list[str] = []
    done = position = 0

    def lines() -> Iterator[str]:
        for line in re.finditer(r".*\n|.+", text):
            record.append(line[0])
            yield line[0]

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    try:
        for cells in islice(reader, MAX_ROWS):
            if len(record) > 1:
                # A stray quote would silently swallow the next players into one cell.
                list(csv.reader(record, reader.dialect, strict=True))
            done, position = reader.line_num, position + sum(map(len, record))
            record.clear()
            yield cells[:MAX_COLUMNS]
    except csv.Error:
        why = f"cannot be read as CSV from line {done + 1}. Look there for a quotation mark left open"
        raise _unreadable(name, why) from None
    if re.compile(r"\w").search(text, position):
        raise _too_long(name)


def _sheets(content: bytes, name: str) -> Iterator[Iterable[Cells]]:
    import openpyxl  # here, because it is slow to import and most processes never need it

    with _reading_xlsx(name):
        _check_unpacked_size(content, name)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return (_sheet(sheet, name) for sheet in book.worksheets if sheet.sheet_state == "visible")


@contextmanager
def _reading_xlsx(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception:  # a damaged file can fail in any of openpyxl's parsers
        raise _unreadable(name, "is not a readable xlsx file. Save it again as .xlsx or .csv") from None


def _check_unpacked_size(content: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        sizes = [(entry.filename, entry.file_size) for entry in archive.infolist()]
    if sum(size for _, size in sizes) > MAX_UNPACKED_BYTES:
        raise Refusal("too_large", f"{name} unpacks to over {MAX_UNPACKED_BYTES // 2**20} MiB.")
    if sum(size for path, size in sizes if not re.search(_HOLDS_CELLS, path)) > MAX_LAYOUT_BYTES:
        why = f"has over {MAX_LAYOUT_BYTES // 2**20} MiB of styles and pictures. Save it as .csv"
        raise Refusal("too_large", f"{name} {why}.")


def _sheet(sheet: Any, name: str) -> Iterator[Cells]:
    with _reading_xlsx(name):
        sheet.reset_dimensions()  # some programs record them wrongly
        rows = sheet.iter_rows()
        for cells in islice(rows, MAX_ROWS):
            yield [_as_shown(cell) for cell in cells[:MAX_COLUMNS]]
        if any(cell.value for cells in islice(rows, 2**20) for cell in cells):
            raise _too_long(name)


def _as_shown(cell: Any) -> object:
    """A membership number such as 007 is often the number 7, formatted as 000."""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value
