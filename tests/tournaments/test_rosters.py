import io
import zipfile
from datetime import date

import openpyxl
import pytest
from django.core.management import CommandError

from duels.players.models import Player
from tests.helpers import duelctl, refused
from tests.tournaments.evening import Evening
from tournaments.imports import rosters
from tournaments.rules.definition import MAX_PLAYERS

PLAIN = "username,seed\nZoë,2\n007,1\nbob,\n"
PLAYERS = [("Zoë", 2), ("007", 1), ("bob", None)]
ROWS = [("username", "seed"), *PLAYERS]


def read(content):
    content = content.encode() if isinstance(content, str) else content
    return [(row.username, row.seed) for row in rosters.read(content, "roster")]


def xlsx(*sheets, change=lambda book: None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(out)
    return out.getvalue()


def with_entry(content, name, data):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for entry, kept in ({entry: old.read(entry) for entry in old.namelist()} | {name: data}).items():
            new.writestr(entry, kept)
    return out.getvalue()


@pytest.fixture
def cup(olga):
    return Evening(olga, [], start=False, max_players=3)


@pytest.fixture
def import_(cup, tmp_path):
    def run(text, *options):
        (file := tmp_path / "roster.csv").write_bytes(text.encode())
        return duelctl("tournament", "import", cup.id, file, *options, "--json")

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_any_usual_encoding_separator_and_line_end_reads_the_same(encoding):
    for separator in ",;\t|":
        for end in ("\n", "\r\n", "\r"):
            assert read(PLAIN.replace(",", separator).replace("\n", end).encode(encoding)) == PLAYERS


UNTIDY = {
    "sep line": "sep=:\r\n" + PLAIN.replace(",", ":"),
    "title rows": "Spring Cup, 2027; by username\n\n,,\n" + PLAIN,
    "empty rows": "username,seed\n\nZoë,2\n , \n007,1\nbob\n\n,\n",
    "extra columns": 'club;seed;username;\n"Rome; Nord";2;Zoë;\n"two\nlines";1;007;\n5" Club;;bob;',
    "headers": " User Name , SEED \nZoë,2\n007,1\nbob,",
    "spaces and quotes": '"username", "seed"\n"Zoë" , "2"\n\xa0007 ,1\nbob\u200b,""',
    "decimal seeds": "username;seed\nZoë;2.0\n007;1,00\nbob;",
    "scientific and wide seeds": "username,seed\nZoë,2.00E+00\n007,\uff11\nbob,",
    "marked as text": 'username,seed\n\'Zoë,2\n="007",1\nbob,',
    "decomposed accents": PLAIN.replace("ë", "e\u0308"),
    "two lists pasted together": "username,seed\nZoë,2\nUsername,Seed\n007,1\nbob,",
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_file_reads_the_same(kind):
    assert read(UNTIDY[kind]) == PLAYERS


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("ADA,", "'ADA' is already in row 3"),
        ("bob,1", "Seed 1 is already given in row 3"),
        (",2", "The username is empty"),
        ("Bob Smith,2", "'Bob Smith' cannot be a username"),
        ("Total,3", "'Total' looks like a row of totals"),
        *(
            (f"bob,{seed}", f"'{seed}' is not a seed")
            for seed in ("0", "2.5", "2.5E+00", "2.000", MAX_PLAYERS + 1, "NaN")
        ),
    ],
)
def test_a_bad_row_is_named_as_the_spreadsheet_counts_it(row, why):
    with refused("invalid_request", f"row 5: {why}"):
        read(f"Spring Cup\nusername,seed\nada,1\n\n{row}\n")


def test_a_player_named_total_can_be_entered():
    assert read("username\nTotal\nada") == [("Total", None), ("ada", None)]


def test_only_the_first_bad_rows_are_named():
    with refused("invalid_request", "row 11: The username is empty.\nand 5 more rows."):
        read("username,seed\n" + ",1\n" * 15)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("", "no column headed 'username'"),
        ("ada\nbob\n", "no column headed 'username'"),
        ("username,seed\n", "no players"),
        ("username,Username\nada,bob", "two columns headed 'username'"),
        ('username,club\nada,"Rome\nbob,Oslo\n', "from line 2"),
        ('username,club\nada,"Rome\nbob,"Oslo\neve,Bonn\n', "from line 2"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is not text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as plain .xlsx"),
    ],
)
def test_a_file_that_is_no_roster_is_refused_with_the_cause(content, why):
    with refused("invalid_request", why):
        read(content)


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
    for damaged in (whole[:-200], with_entry(whole, "xl/worksheets/sheet1.xml", b"<worksheet><sheetData")):
        with refused("invalid_request", "not a readable xlsx file"):
            read(damaged)


def test_a_workbook_is_limited_by_its_unpacked_size():
    packed = with_entry(xlsx(ROWS), "padding", bytes(rosters.MAX_UNPACKED_BYTES))
    with refused("too_large", "unpacks to over 64 MiB"):
        read(packed)
    with refused("too_large", "over 16 MiB of styles"):
        read(with_entry(xlsx(ROWS), "xl/styles.xml", bytes(rosters.MAX_LAYOUT_BYTES)))


def test_a_player_past_the_last_row_is_not_silently_dropped():
    def add(book):
        book.active.cell(rosters.MAX_ROWS + 1, 1, "eve")

    for content in (xlsx(ROWS, change=add), PLAIN + "\n" * rosters.MAX_ROWS + "eve"):
        with refused("too_large", "100,000 rows"):
            read(content)


def test_empty_rows_past_the_last_row_do_no_harm():
    assert read(PLAIN + ',""\n' * 2 * rosters.MAX_ROWS) == PLAYERS


def test_the_largest_field_is_read_and_no_more():
    full = "username\n" + "".join(f"p{number}\n" for number in range(MAX_PLAYERS))
    assert len(read(full)) == MAX_PLAYERS
    with refused("too_large", f"{MAX_PLAYERS:,} players"):
        read(full + "eve")


def test_a_file_past_the_size_limit_is_refused_before_it_is_parsed():
    with refused("too_large", "16,384 KiB"):
        read(bytes(rosters.MAX_BYTES + 1))


def test_an_import_seeds_everyone_and_links_only_new_accounts(import_, bob):
    entries = import_(PLAIN, "--create")
    assert [(e["player"], e["seed"], "link" in e) for e in entries] == [
        ("007", 1, True),
        ("Zoë", 2, True),
        ("bob", None, False),
    ]
    assert [entry["player"] for entry in import_(PLAIN.upper())] == ["007", "Zoë", "bob"]


@pytest.mark.parametrize(
    ("text", "options", "why"),
    [
        (PLAIN, (), "row 2: 'Zoë' has no account.*--create"),
        (PLAIN + "zoË,", ("--create",), "row 5: 'zoË' is already in row 2"),
        (PLAIN + "House,", ("--create",), "row 5: The name 'House' is reserved"),
        (PLAIN + "eve,", ("--create",), "row 5: 'eve' is banned"),
        (PLAIN + "dan,", ("--create",), "room for 3 players"),
    ],
)
def test_a_refused_import_leaves_no_entry_and_no_account(cup, import_, bob, eve, text, options, why):
    duelctl("player", "ban", "eve")
    with pytest.raises(CommandError, match=why):
        import_(text, *options)
    assert cup.all("entries") == []
    assert set(Player.objects.values_list("username", flat=True)) == {"olga", "bob", "eve"}
