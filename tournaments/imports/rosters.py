"""Reading a roster: CSV or xlsx, with usernames or real names and perhaps seeds and groups."""

import re
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from duels.players import names, origins
from duels.rules.refusals import Invalid, Refusal
from tournaments.imports import files, headers, tables, workbooks
from tournaments.imports.files import unreadable
from tournaments.imports.headers import Columns, Header
from tournaments.imports.tables import MAX_COLUMNS, Cells, Table, is_blank, text_of
from tournaments.rules.definition import MAX_PLAYERS

MAX_BYTES = 16 * 1024 * 1024
MAX_PROBLEMS_NAMED = 10
_TOTALS = r"(?:grand |sub)?(?:total|totals|totale|totaal|sum|summe|gesamt)(?:[ :(].*)?"
# A spreadsheet's error or formula, the name of a bot or an erased player, or cells that were not split.
_NO_NAME = rf"#[A-Z/0]+[!?]?$|=|{names.CREW}|{names.ERASED}|.*[;\0-\x1f\x7f-\x9f\ud800-\udfff\ufffd]"
_NAME_THE_ENCODING = "Name its encoding (--encoding), such as windows-1251, or save it as UTF-8"
_OR_ANOTHER_COLUMN = "Fill it in, delete the row, or name another column (--column)."
# What people write in a form when they have nothing to give.
_NO_ANSWER = re.compile(
    r"[-\u2013\u2014]+|(?:n/?a|n\.a|none|no|nope|nil|null|nothing|unknown|tb[ad]|not applicable)[.!]?"
    r"|no (?:discord|username|account)|(?:i )?(?:don.?t|do not) (?:have|use)\b.*",
    re.IGNORECASE,
)
WARNING = "Warning: "  # starts a remark that must not be lost among the routine ones

Tell = Callable[[str], object]  # gets each thing that the organiser should check, as a sentence


class Row(NamedTuple):
    number: int  # as a spreadsheet counts it
    username: str  # for a real name, the one that it suggests
    seed: int | None
    real_name: str = ""  # or any other text that is not to be taken for a username
    origin: str = ""  # by which a real name's account is found
    group: str = ""  # as written, with a tab between two columns' cells. `groups` makes sense of it

    @property
    def name(self) -> str:
        """As the file has it."""
        return self.real_name or self.username


def tell_nobody(sentence: str) -> None:
    pass


def is_no_answer(text: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(text))


def read(
    content: bytes, name: str, *, encoding: str = "", column: str = "", tell: Tell = tell_nobody
) -> list[Row]:
    """Every row, or a refusal that names the bad ones."""
    files.within(MAX_BYTES, content, name)
    if encoding and not files.is_encoding(encoding):
        raise Invalid({"encoding": f"{encoding[:40]!r} is not a known encoding, such as windows-1251."})
    with warnings.catch_warnings(action="ignore"):  # openpyxl's, about styles and extensions
        found, guess = _tables(content, name, encoding)
        if guess:
            tell(f"{name} was read as {guess}, which is a guess. If it is wrong, name another (--encoding).")
        header = headers.find(found, name, column)
        columns = headers.columns(header, name)
        if not column and header.headings[columns.name[0]] != "username":
            titles = " and ".join(map(header.title, columns.name))
            sheet = f", on sheet {header.table.sheet}" if len(found) > 1 and header.table.sheet else ""
            tell(f"The players are read from {titles}{sheet}. If that is wrong, name a column (--column).")
        rows = _players(name, header, columns, guess, tell)
    if guess:
        _tell_doubts(rows, tell)
    return rows


def refuse(name: str, problems: Sequence[tuple[int, str]]) -> Refusal:
    named = [f"row {number}: {why}" for number, why in problems[:MAX_PROBLEMS_NAMED]]
    more = [f"and {len(problems) - len(named)} more rows."] if len(problems) > len(named) else []
    return Refusal("invalid_request", "\n".join([f"Nobody was entered from {name}.", *named, *more]))


def _tables(content: bytes, name: str, encoding: str) -> tuple[list[Table], str]:
    """With the encoding, if that was a guess."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise unreadable(name, "is an old or password-protected Excel file. Save it as plain .xlsx or .csv")
    if content.startswith(b"PK\x03\x04"):
        return workbooks.sheets(content, name), ""
    text, guess = files.decode(content, name, encoding, advice=_NAME_THE_ENCODING)
    return tables.of_csv(text, name), guess


def _tell_doubts(rows: Sequence[Row], tell: Tell) -> None:
    doubtful = [row for row in rows if not row.name.isascii()]
    for row in doubtful:
        tell(f"row {row.number}: The spelling of {row.name!r} depends on the guessed encoding.")
    if not doubtful:
        tell("No name depends on the guessed encoding.")


def _players(name: str, header: Header, columns: Columns, guess: str, tell: Tell) -> list[Row]:
    rows: list[Row] = []
    problems: list[tuple[int, str]] = []
    seen: dict[str | int, int] = {}
    for number, cells in islice(enumerate(header.table.rows(), start=1), header.number, None):
        if is_blank(cells) or _is_only_numbered(columns, cells) or _repeats(header, columns, cells):
            continue
        if len(rows) + len(problems) == MAX_PLAYERS:
            raise Refusal("too_large", f"{name} has more than {MAX_PLAYERS:,} players.")
        try:
            _check_not_longer(header, columns, cells)
            row = _row(number, columns, cells, guess)
            _check_not_seen(row, seen)
        except ValueError as error:
            problems.append((number, str(error)))
            continue
        rows.append(row)
        if not header.table.sheet and len(cells) < len(header.cells) and max(columns.name) > 0:
            tell(f"row {number}: {_widths(header, cells)} Check that the player is {row.name!r}.")
    if len(rows) > 1 and re.fullmatch(_TOTALS, names.key((last := rows[-1]).name)):
        why = f"{last.name!r} looks like a row of totals. Delete it or, if it is a player, move it up."
        problems.append((last.number, why))
    if problems:
        raise refuse(name, sorted(problems))
    if not rows:
        raise unreadable(name, "has no players under its header")
    return rows


def _cell(cells: Cells, column: int | None) -> object:
    return cells[column] if column is not None and column < len(cells) else None


def _is_only_numbered(columns: Columns, cells: Cells) -> bool:
    """As on a sheet whose lines were numbered before anyone signed up."""
    first = min(columns.name)
    if not is_blank(cells[first:]):
        return False
    filled = [column for column, cell in enumerate(cells[:first]) if text_of(cell)]
    is_alone = len(filled) == 1 and filled[0] not in columns.numbers
    return is_alone and bool(re.fullmatch(r"#?[0-9]{1,5}[.)]?", text_of(cells[filled[0]])))


def _repeats(header: Header, columns: Columns, cells: Cells) -> bool:
    """The header comes again where two lists were pasted together."""
    first = columns.name[0]
    if headers.plain(_cell(cells, first)) != header.headings[first]:
        return False
    return [headers.plain(cell) for cell in cells[:MAX_COLUMNS]] == header.headings


def _check_not_longer(header: Header, columns: Columns, cells: Cells) -> None:
    """In CSV, a separator within a cell moves all that follows, even if it pushes out only an empty cell."""
    if header.table.sheet or not (extra := cells[len(header.cells) :]):
        return
    is_username_first = columns.name == [0] and not columns.has_real_names
    if not (is_username_first and is_blank(extra)):
        fix = "Remove the extra ones, or put quotation marks around a cell that has a separator in it."
        raise ValueError(f"{_widths(header, cells)} {fix}")


def _widths(header: Header, cells: Cells) -> str:
    return f"It has {len(cells)} cells, but the header has {len(header.cells)}."


def _check_not_seen(row: Row, seen: dict[str | int, int]) -> None:
    if (first := seen.setdefault(row.origin or names.key(row.username), row.number)) != row.number:
        fix = " If they are two people, add an initial or an email address to each." if row.origin else ""
        raise ValueError(f"{row.name!r} is already in row {first}.{fix}")
    if row.seed and (first := seen.setdefault(row.seed, row.number)) != row.number:
        raise ValueError(f"Seed {row.seed} is already given in row {first}.")


def _row(number: int, columns: Columns, cells: Cells, guess: str) -> Row:
    text = " ".join(_name(_cell(cells, column)) for column in columns.name).strip()
    if columns.has_handles:
        text = _handle(text)
    if not text:
        raise ValueError(f"The {'name' if columns.has_real_names else 'username'} is empty.")
    if guess == files.WESTERN and not files.looks_western(text):
        why = f"is an unlikely name, so the file may not be in {guess}"
        raise ValueError(f"{text[:40]!r} {why}. {_NAME_THE_ENCODING}.")
    seed = _seed(_cell(cells, columns.seed))
    group = "\t".join(filter(None, (" ".join(text_of(_cell(cells, c)).split())[:40] for c in columns.groups)))
    if not columns.has_real_names and not names.problem(text):
        return Row(number, names.tidy(text), seed, group=group)
    if re.match(_NO_NAME, text) or not (username := names.derive(text)):
        raise ValueError(f"{text[:40]!r} cannot be a username, and is not a name to make one from.")
    origin = origins.digest(text, _contact(columns, cells))
    return Row(number, username, seed, " ".join(text.split()), origin, group)


def _name(cell: object) -> str:
    if isinstance(cell, (date, time, timedelta, bool)):
        raise ValueError(
            f"The spreadsheet took this name for {cell}. Format the cell as text, and retype it."
        )
    # ="007" and '007 are the usual ways to make a spreadsheet keep text.
    return re.sub(r'^="(.*)"$|^\'(.*)$', r"\1\2", text_of(cell))


def _handle(answer: str) -> str:
    if not (handle := answer.removeprefix("@")):
        raise ValueError(f"The username is empty. {_OR_ANOTHER_COLUMN}")
    if is_no_answer(answer):
        raise ValueError(f"{answer[:40]!r} seems to mean that there is no username. {_OR_ANOTHER_COLUMN}")
    return handle


def _contact(columns: Columns, cells: Cells) -> str:
    """What tells namesakes apart: the row's email address or, failing that, a member's or phone number."""
    texts = (text_of(cell) for cell in cells[:MAX_COLUMNS] if isinstance(cell, str) and "@" in cell)
    emails = [text for text in texts if re.fullmatch(names.EMAIL, text)]
    # A spreadsheet drops a number's zeros and signs as it pleases.
    numbers = (headers.plain(_cell(cells, column)).lstrip("0") for column in columns.numbers)
    contacts = emails or [number for number in numbers if re.search("[0-9]", number)]
    return min(contacts, key=names.key, default="")  # the same in any order of columns


def _seed(cell: object) -> int | None:
    if not (text := text_of(cell)):
        return None
    plain = unicodedata.normalize("NFKC", text).replace(",", ".")
    # Not "1.000" or "1,000", which is one in some countries and a thousand in others.
    is_number = re.fullmatch(r"\+?[0-9]{1,9}(\.(0{0,2}|0{4,}))?|[0-9](\.[0-9]{1,15})?[eE]\+?0?[0-9]", plain)
    if not is_number or not 1 <= (seed := Decimal(plain)) <= MAX_PLAYERS or seed % 1:
        raise ValueError(
            f"{text[:40]!r} is not a seed. Give plain digits from 1 to {MAX_PLAYERS}, or nothing."
        )
    return int(seed)
