"""A file's rows of cells, before anything is known of what they mean. `workbooks` does the same for xlsx."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from duels.rules.refusals import Refusal
from tournaments.imports.files import unreadable

MAX_ROWS, MAX_COLUMNS = 100_000, 100
MAX_CELLS_IN_A_ROW = 16_384  # as in Excel
SEPARATORS = ",;\t|"

Cells = Sequence[object]


class Table(NamedTuple):
    """A workbook's sheet, or a CSV file as split by one separator."""

    rows: Callable[[], Iterator[Cells]]
    sheet: int = 0  # counted from 1. CSV has none


def of_csv(text: str, name: str) -> list[Table]:
    """With each separator that it might have. Only its header can tell which is right."""
    declared = re.match(r'"?sep=(.)"?[^\w\n]*\n', text, re.IGNORECASE)
    separators = declared[1] if declared else SEPARATORS
    return [Table(partial(_csv_rows, text, separator, name)) for separator in separators]


def text_of(cell: object) -> str:
    if cell is None or cell == "":
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return re.sub(r"^[\s\ufeff\u200b]+|[\s\ufeff\u200b]+\Z", "", str(cell)[:200])


def is_blank(cells: Cells) -> bool:
    return not any(text_of(cell) for cell in cells if cell not in ("", None))


def too_many_rows(name: str) -> Refusal:
    return Refusal("too_large", f"{name} has more than {MAX_ROWS:,} rows.")


def _csv_rows(text: str, separator: str, name: str) -> Iterator[Cells]:
    record: list[str] = []
    done = position = 0

    def lines() -> Iterator[str]:
        for line in re.finditer(r".*\n|.+", text):
            if line[0].count(separator) >= MAX_CELLS_IN_A_ROW:
                raise Refusal(
                    "too_large", f"{name} has over {MAX_CELLS_IN_A_ROW:,} cells in line {done + 1}."
                )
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
            yield cells
    except csv.Error:
        why = f"cannot be read as CSV from line {done + 1}. Look there for a quotation mark left open"
        raise unreadable(name, why) from None
    if re.compile(r"\w").search(text, position):
        raise too_many_rows(name)
