"""A roster's group or division column, which means something only where the first stage has groups."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from tournaments.imports.rosters import WARNING, Row
from tournaments.rules.definition import StagePlan

# Not "1.000", which is one in some countries and a thousand in others.
_GROUP = re.compile(r"(?:(?:group|division|div\.?) ?)?(?:\+?([0-9]{1,9})(?:[.,]00?)?|\b([a-z]))")


def number(text: str) -> int | None:
    """
    >>> [number(text) for text in ("2", "2.0", "b", "Division 2", "GROUP B", "Premier", "groups")]
    [2, 2, 2, 2, 2, None, None]
    """
    if not (found := _GROUP.fullmatch(unicodedata.normalize("NFKC", text).casefold())):
        return None
    return int(found[1]) if found[1] else ord(found[2]) - ord("a") + 1


def of(row: Row, first: StagePlan) -> int | None:
    """For a row that has none of `problems`."""
    return number(row.group.partition("\t")[0]) if first.groups > 1 else None


def problems(rows: Sequence[Row], first: StagePlan) -> Iterator[tuple[int, str]]:
    for row in rows if first.groups > 1 else ():
        if row.group and (why := _problem(row.group.split("\t"), first)):
            yield row.number, why


def _problem(cells: Sequence[str], first: StagePlan) -> str | None:
    word = _word(first)
    for cell in cells:
        if not (given := number(cell)):
            return (
                f"{cell!r} is not a {word}. Give a number from 1 to {first.groups:,}, a letter, or nothing."
            )
        if given > first.groups:
            return f"{cell!r} is {word} {given:,}, but there are only {first.groups:,}."
    if len(set(map(number, cells))) > 1:
        return f"It has both {cells[0]!r} and {cells[1]!r} as its {word}. Keep one of those columns."
    return None


def remarks(rows: Sequence[Row], first: StagePlan) -> Iterator[str]:
    without = [row for row in rows if not row.group]
    if len(without) == len(rows):
        return
    if first.groups == 1:
        yield "The group or division column is ignored, since the first stage is not played in groups."
    elif without:  # as where a spreadsheet's cells are merged
        where = "lowest division" if first.has_tiers else "smallest group"
        yield (
            f"{WARNING}Rows with no {_word(first)}: {len(without):,}, from row {without[0].number}. "
            f"Unless they were given one before, those players join the {where}."
        )


def _word(first: StagePlan) -> str:
    return "division" if first.has_tiers else "group"
