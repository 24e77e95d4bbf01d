from datetime import date

import pytest
from openpyxl.worksheet._reader import WorkSheetParser

from tests.helpers import refused
from tests.tournaments import odd_workbooks
from tests.tournaments.odd_workbooks import with_parts
from tests.tournaments.sheets import PLAYERS, read, xlsx
from tournaments.imports import workbooks

ROWS = [("username", "seed"), *PLAYERS]


def test_a_workbook_is_read_from_its_first_visible_sheet_with_the_header():
    def hide(book):
        book.worksheets[1].sheet_state = "hidden"

    table = [
        ("Spring Cup",),
        (),
        (None, "Seed", "User name"),
        *((None, seed, name) for name, seed in PLAYERS),
    ]
    assert read(xlsx([("Notes",)], [("username",), ("old",)], table, change=hide)) == PLAYERS


def test_a_number_in_a_workbook_is_the_name_that_it_shows():
    def pad(book):
        book.active["A2"].number_format = "0000"

    assert read(xlsx([ROWS[0], (42, 2.0), (1984, "1")], change=pad)) == [("0042", 2), ("1984", 1)]


def test_a_name_that_became_a_date_is_refused():
    with refused("invalid_request", "row 2: The spreadsheet took this name for 2027-01-02"):
        read(xlsx([("username",), (date(2027, 1, 2),)]))


def test_a_damaged_workbook_is_refused():
    whole = xlsx(ROWS)
    assert read(whole) == PLAYERS
    for damaged in (whole[:-200], with_parts(whole, {odd_workbooks.SHEET: b"<worksheet><sheetData"})):
        with refused("invalid_request", "not a readable xlsx file"):
            read(damaged)


def test_a_workbook_is_limited_by_its_unpacked_size():
    packed = with_parts(xlsx(ROWS), {"padding": bytes(workbooks.MAX_UNPACKED_BYTES)})
    with refused("too_large", "unpacks to over 64 MiB"):
        read(packed)
    with refused("too_large", "over 16 MiB of styles"):
        read(with_parts(xlsx(ROWS), {"xl/styles.xml": bytes(workbooks.MAX_LAYOUT_BYTES)}))


@pytest.mark.slow
@pytest.mark.parametrize("shape", odd_workbooks.REFUSED)
def test_a_workbook_that_would_be_slow_is_refused_before_its_cells_are_parsed(shape, monkeypatch):
    parsed, parse = [], WorkSheetParser.parse_cell
    monkeypatch.setattr(WorkSheetParser, "parse_cell", lambda *cell: parsed.append(1) or parse(*cell))
    make, why = odd_workbooks.REFUSED[shape]
    with refused("invalid_request" if "readable" in why else "too_large", why):
        read(make())
    assert len(parsed) <= 4  # the header and the player, twice


@pytest.mark.parametrize("shape", odd_workbooks.READ)
def test_a_workbook_that_only_looks_large_is_read(shape):
    assert read(odd_workbooks.READ[shape]()) == [("ada", None)]


def test_a_real_workbook_needs_no_spare_tags_for_its_rows(monkeypatch):
    """So the same shape passes at any length."""

    def format_empty_cells(book):
        for cells in book.active["D1:M1001"]:
            for cell in cells:
                cell.number_format = "0.00"

    monkeypatch.setattr(workbooks, "SPARE_TAGS", 500)
    rows = [("username", "seed", "club"), *((f"p{n}", n, "Rome") for n in range(1, 1_001))]
    assert len(read(xlsx(rows, change=format_empty_cells))) == 1_000
