import pytest
from django.core.management import CommandError

from duels.players.models import Player
from tests.helpers import duelctl, refused
from tests.tournaments.evening import Evening
from tests.tournaments.sheets import PLAIN, PLAYERS, read, xlsx
from tournaments.imports import rosters, tables
from tournaments.rules.definition import MAX_PLAYERS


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
        *(
            (f"{text},2", f"'{text}' cannot be a username")
            for text in ("???", "#N/A", "=A1", "bob;2", "house~1", "erased~12")
        ),
        *(
            (f"{sum},3", f"'{sum}' looks like a row of totals")
            for sum in ("Total", "Grand total", "Total: 1")
        ),
        *(
            (f"bob,{seed}", f"'{seed}' is not a seed")
            for seed in ("0", "2.5", "2.5E+00", "2.000", MAX_PLAYERS + 1, "NaN")
        ),
    ],
)
def test_a_bad_row_is_named_as_the_spreadsheet_counts_it(row, why):
    with refused("invalid_request", f"row 5: {why}"):
        read(f"Spring Cup\nusername,seed\nada,1\n\n{row}\n")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("name,username,country\nLee, Ann,alee,IT\nBo Kim,bkim,IT", "4 cells, but the header has 3"),
        ("name,username,country\nLee, Ann,alee,\nBo Kim,bkim,IT", "4 cells, but the header has 3"),
        ("name;country\nLee; Ann;\n", "3 cells, but the header has 2"),
        ("username\nLee, Ann\n", "2 cells, but the header has 1"),
        ("username\nada" + "," * 200 + "bob\n", "201 cells, but the header has 1"),
    ],
)
def test_a_row_with_more_cells_than_the_header_is_refused(text, why):
    with refused("invalid_request", f"row 2: It has {why}"):
        read(text)


def test_extra_cells_that_cannot_have_moved_a_name_do_no_harm():
    assert read("username,seed\nZoë,2,\n007,1,,\nbob,") == PLAYERS
    assert read(xlsx([("seed", "username"), (1, "ada", "paid")])) == [("ada", 1)]


def test_a_short_row_is_pointed_out_if_its_name_may_have_moved():
    said = []
    rosters.read(b"username,club\nada\n", "roster", tell=said.append)
    rosters.read(b"name,username,country\nBo Kim,bkim,IT\nalee,IT", "roster", tell=said.append)
    assert said == ["row 3: It has 2 cells, but the header has 3. Check that the player is 'IT'."]


def test_a_line_of_endless_cells_is_refused():
    with refused("too_large", "over 16,384 cells in line 2"):
        read("username\nada" + "," * 20_000)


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


def test_a_player_past_the_last_row_is_not_silently_dropped():
    def add(book):
        book.active.cell(tables.MAX_ROWS + 1, 1, "eve")

    for content in (
        xlsx([("username", "seed"), *PLAYERS], change=add),
        PLAIN + "\n" * tables.MAX_ROWS + "eve",
    ):
        with refused("too_large", "100,000 rows"):
            read(content)


def test_empty_rows_past_the_last_row_do_no_harm():
    assert read(PLAIN + ',""\n' * 2 * tables.MAX_ROWS) == PLAYERS


@pytest.mark.slow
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
