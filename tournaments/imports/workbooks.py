"""Reading xlsx. A few kilobytes can unpack to millions of cells, so each part is weighed before parsing."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import IO, Any

from duels.rules.refusals import Refusal
from tournaments.imports.files import unreadable
from tournaments.imports.tables import MAX_COLUMNS, MAX_ROWS, Cells, Table, too_many_rows

MAX_UNPACKED_BYTES = 64 * 1024 * 1024
MAX_LAYOUT_BYTES = 16 * 1024 * 1024  # styles and the like, which are parsed whole and not row by row
MAX_PARTS = 1_000
MAX_TAG_BYTES = 256 * 1024  # with the text that follows it
MAX_TAGS_AT_ONCE = 100_000  # in one row, one string, or what has neither: the parser holds them all
# Parsing takes its time by the tag. A part may have as many as both its values and its packed size explain.
TAGS_PER_VALUE, TAGS_PER_PACKED_BYTE = 16, 4
SPARE_TAGS = 200_000  # beyond those, in the whole workbook
ATTRIBUTES_PER_TAG = 4  # more than this on average, and they are counted in place of the tags
EXCEL_ROWS = 2**20
_READINGS = 3  # of a sheet: for its size, its header and its rows
_HOLDS_CELLS = r"(?i)sheet[^/]*\.xml$|sharedStrings"
_ROW_OR_STRING = re.compile(rb"<(?:\w{1,20}:)?(?:row|si)[ />]")


def sheets(content: bytes, name: str) -> list[Table]:
    """The visible ones."""
    from openpyxl.reader.excel import ExcelReader  # here, since it is slow to import and seldom needed

    with _reading(name):
        archive = _WeighedArchive(content, name)
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        reader.archive = archive
        reader.read()
    numbered = enumerate(reader.wb.worksheets, start=1)
    return [Table(partial(_rows, sheet, name), n) for n, sheet in numbered if sheet.sheet_state == "visible"]


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception:  # a damaged file can fail in any of openpyxl's parsers
        raise unreadable(name, "is not a readable xlsx file. Save it again as .xlsx or .csv") from None


class _WeighedArchive(zipfile.ZipFile):
    """It weighs just the parts that openpyxl asks for, whatever they are called."""

    def __init__(self, content: bytes, name: str) -> None:
        super().__init__(io.BytesIO(content))
        self._name, self._spare_tags = name, SPARE_TAGS
        self._readings: Counter[str] = Counter()
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        sizes = [(entry.filename, entry.file_size) for entry in self.infolist()]
        if len(sizes) > MAX_PARTS:
            raise self._too_large(f"has over {MAX_PARTS:,} sheets, pictures and other parts")
        if sum(size for _, size in sizes) > MAX_UNPACKED_BYTES:
            raise self._too_large(f"unpacks to over {MAX_UNPACKED_BYTES // 2**20} MiB")
        if sum(size for path, size in sizes if not re.search(_HOLDS_CELLS, path)) > MAX_LAYOUT_BYTES:
            raise self._too_large(f"has over {MAX_LAYOUT_BYTES // 2**20} MiB of styles and pictures")

    def open(self, name: Any, *args: Any, **kwargs: Any) -> IO[bytes]:
        self._readings[name] += 1
        if self._readings[name] > _READINGS:
            raise zipfile.BadZipFile("Several sheets share one part.")
        if self._readings[name] == 1:
            with super().open(name) as part:
                self._weigh(part.read(MAX_UNPACKED_BYTES), self.getinfo(name).compress_size)
        return super().open(name)

    def _weigh(self, xml: bytes, packed_bytes: int) -> None:
        values = sum(map(xml.count, (b"</v>", b"</t>"))) + sum(map(xml.count, (b":v>", b":t>"))) // 2
        explained = min(TAGS_PER_VALUE * values, TAGS_PER_PACKED_BYTE * packed_bytes)
        tags = max(xml.count(b"<"), xml.count(b"=") // ATTRIBUTES_PER_TAG)
        self._spare_tags -= max(0, tags - explained)
        if self._spare_tags < 0:
            raise self._too_large("has too many empty or repeated cells, rows or styles")
        starts = [0, *(found.start() for found in _ROW_OR_STRING.finditer(xml)), len(xml)]
        if any(xml.count(b"<", start, end) > MAX_TAGS_AT_ONCE for start, end in pairwise(starts)):
            raise self._too_large("has too many cells in one row, or too much formatting")
        blocks = pairwise(range(0, len(xml), MAX_TAG_BYTES))
        if any(xml.find(b"<", start, end) < 0 for start, end in blocks):
            raise self._too_large("has a cell that is far too long")

    def _too_large(self, why: str) -> Refusal:
        return Refusal("too_large", f"{self._name} {why}. Save the players' sheet as .csv.")


def _rows(sheet: Any, name: str) -> Iterator[Cells]:
    with _reading(name):
        sheet.reset_dimensions()  # some programs record them wrongly
        last, shown = None, list[object]()
        for number, cells in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS), start=1):
            if cells is not last:  # openpyxl gives the same tuple for all the rows that a file skips
                last, shown = cells, _as_shown(cells)
            if number <= MAX_ROWS:
                yield shown
            elif shown or number > EXCEL_ROWS:
                raise too_many_rows(name)


def _as_shown(cells: Any) -> list[object]:
    """Up to the last that is filled."""
    filled = [cell for cell in cells if cell.value is not None]
    return [_value(cell) for cell in cells[: filled[-1].column]] if filled else []


def _value(cell: Any) -> object:
    """A membership number such as 007 is often the number 7, formatted as 000."""
    if type(cell.value) is int and re.fullmatch("0{1,30}", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value
