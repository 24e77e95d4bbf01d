"""Finding a roster's header, and the columns under it that matter."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from duels.players import names
from duels.rules.refusals import Refusal
from tournaments.imports.files import unreadable
from tournaments.imports.tables import MAX_COLUMNS, SEPARATORS, Cells, Table, is_blank, text_of

MAX_ROWS_ABOVE_HEADER = 50

# Each matches a whole heading, as `plain` gives it.
_YOUR = "(?:whatisyour|whatsyour|your|players?|participants?|members?)?"
_FIRST_NAME = _YOUR + "(?:firstnames?|givennames?|forenames?|first|vorname|prénom)"
_LAST_NAME = _YOUR + "(?:lastname|familyname|surname|last|cognome|nachname|nom|apellidos?)"
_FULL_NAME = _YOUR + "(?:(?:full|real)?name|firstandlastname|nome|nomeecognome|nombre)"
_REAL_NAME = f"{_FIRST_NAME}|{_LAST_NAME}|{_FULL_NAME}"
_NUMBER = "(?:member|membership|student)(?:id|no|nr|number)|.*(?:phone|mobile|telefon).*"
_GROUP = "(?:group|division)(?:no|nr|number)?"
# The likeliest first. Several columns are joined into one name.
_NAMES = (
    ("username",),
    (".*username.*|nomeutente|benutzername|login",),
    (_YOUR + "(?:discord(?:name|tag|handle)?|gamertag|handle)",),
    (_FIRST_NAME, _LAST_NAME),
    (_FULL_NAME, _LAST_NAME),
    (_FULL_NAME,),
    (_YOUR + "(?:nickname|displayname)|player|participant|entrant|giocatore",),
    (_FIRST_NAME,),
)


class Header(NamedTuple):
    table: Table
    number: int  # of its row
    cells: Cells
    headings: list[str]  # as `plain` gives them
    patterns: Sequence[str]  # for the headings of the names

    def columns(self, pattern: str) -> list[int]:
        return [column for column, heading in enumerate(self.headings) if re.fullmatch(pattern, heading)]

    def title(self, column: int) -> str:
        return repr(text_of(self.cells[column])[:60])


class Columns(NamedTuple):
    name: list[int]
    has_real_names: bool  # which are never taken for usernames
    has_handles: bool  # usernames under another heading, as a form asks for them
    seed: int | None
    numbers: list[int]  # such as a member's, which tell namesakes apart
    groups: list[int]


def plain(cell: object) -> str:
    return re.sub(r"[\W_]", "", names.key(text_of(cell))) if cell else ""


def find(tables: Sequence[Table], name: str, column: str = "") -> Header:
    """`column` is the heading to look for, or several joined by '+'. Without it, the likeliest is taken."""
    chosen = [[re.escape(plain(part)) for part in parts] for parts in ([column], column.split("+"))]
    wanted = [patterns for patterns in chosen if all(patterns)] if column else _NAMES
    found: list[Header] = []
    refusals: list[Refusal] = []
    for table in tables:
        try:
            for header in _headers(table, wanted):
                found.append(header)
        except Refusal as refusal:  # perhaps only because this is the wrong separator
            refusals.append(refusal)

    def likelihood(header: Header) -> tuple[int, ...]:
        # A title that mentions usernames has fewer cells than the header.
        return header.patterns == wanted[0], -header.table.sheet, sum(map(bool, header.headings))

    if found:
        return max(found, key=likelihood)
    if refusals:
        raise refusals[0]
    if column:
        raise unreadable(name, f"has no column headed {column[:60]!r}. Check the spelling")
    why = "Put that word above the players' names, or give their column's heading (--column)"
    raise unreadable(name, f"has no column headed 'username'. {why}")


def columns(header: Header, name: str) -> Columns:
    for pattern in (*header.patterns, "seed"):
        if len(alike := header.columns(pattern)) > 1:
            first, second = alike[:2]
            if header.headings[first] == header.headings[second]:
                raise unreadable(name, f"has two columns headed {header.headings[first]!r}. Keep one")
            both = f"{header.title(first)} or {header.title(second)}"
            raise unreadable(name, f"could have its players under {both}. Say which (--column)")
    of_name = [header.columns(pattern)[0] for pattern in header.patterns]
    has_real_names = len(of_name) > 1 or of_name[0] in header.columns(_REAL_NAME)
    has_handles = not has_real_names and header.headings[of_name[0]] != "username"
    seed = next(iter(header.columns("seed")), None)
    return Columns(
        of_name, has_real_names, has_handles, seed, header.columns(_NUMBER), header.columns(_GROUP)
    )


def _headers(table: Table, wanted: Sequence[Sequence[str]]) -> Iterator[Header]:
    """The rows that could be the header, as far as one that surely is."""
    for number, cells in enumerate(islice(table.rows(), MAX_ROWS_ABOVE_HEADER), start=1):
        if is_blank(cells[:MAX_COLUMNS]) or (not table.sheet and _is_unsplit(cells)):
            continue
        row = Header(table, number, cells, [plain(cell) for cell in cells[:MAX_COLUMNS]], ())
        if patterns := next((patterns for patterns in wanted if all(map(row.columns, patterns))), None):
            yield row._replace(patterns=patterns)
            if patterns == wanted[0]:
                return


def _is_unsplit(cells: Cells) -> bool:
    """As under the wrong separator, where `User,Name` would pass for one heading."""
    return len(cells) == 1 and any(separator in str(cells[0]) for separator in SEPARATORS)
