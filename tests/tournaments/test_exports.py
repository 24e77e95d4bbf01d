import codecs
import csv
import io
import json
import re
import subprocess

import openpyxl
import pytest
from msgspec.structs import replace

from duels.players import accounts, links
from tests.api import Api
from tests.helpers import duelctl, refused
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE, SWISS
from tournaments import exports, selectors

NAMES = ["Zoë", "007", "1-2", "bob"]


def rows_of(export):
    return list(csv.DictReader(io.StringIO(export.content.decode("utf-8-sig"))))


def book_of(cup):
    return openpyxl.load_workbook(io.BytesIO(exports.export(cup.id, "xlsx").content))


def column(sheet, heading):
    return next(cells[1:] for cells in sheet.iter_cols() if cells[0].value == heading)


@pytest.fixture
def cup(olga):
    return Evening(olga, [Api.of(name) for name in NAMES], name="=1+1 Café")


def test_standings_are_utf_8_with_the_mark_that_excel_needs(cup):
    cup.play_out()
    export = exports.export(cup.id, "csv")
    assert export.content.startswith(codecs.BOM_UTF8 + b"rank,username,seed,")
    assert [(row["rank"], row["username"], row["wins"]) for row in rows_of(export)][:2] == [
        ("1", "Zoë", "2"),
        ("2", "007", "1"),
    ]


def test_matches_have_each_duels_scores(olga):
    cup = Evening(olga, 2, KNOCKOUT | {"duels": 3})
    cup.play_out()
    [match], [row] = cup.all("matches"), rows_of(exports.export(cup.id, "csv", "matches"))
    assert (row["match"], row["player_1"], row["player_2"], row["winner"]) == (match["id"], "p1", "p2", "p1")
    assert [[int(row[f"duel_{n}_score_{place}"]) for place in (1, 2)] for n in (1, 2)] == match["scores"]


def test_a_negative_score_stays_a_number(cup, monkeypatch):
    in_debt = replace(selectors.full(cup.id).matches[0], scores=[(-2_500, 0)])
    monkeypatch.setattr(selectors, "matches", lambda *_: [in_debt])
    [row] = rows_of(exports.export(cup.id, "csv", "matches"))
    assert (row["duel_1_score_1"], row["duel_1_score_2"]) == ("-2500", "0")
    assert column(book_of(cup)["Matches"], "duel_1_score_1")[0].value == -2_500


@pytest.mark.parametrize(
    ("name", "in_csv"),
    [("=1+1", "'=1+1"), ("+1", "'+1"), ("-1", "'-1"), ("@A1", "'@A1"), ("a;=1", "a;'=1"), ("#N/A", "#N/A")],
)
def test_a_name_like_a_formula_stays_text(olga, name, in_csv):
    cup = Evening(olga, 2, name=name)
    for part in exports.PARTS:
        assert rows_of(exports.export(cup.id, "csv", part))[0]["tournament"] == in_csv
        cell = column(book_of(cup)[part.capitalize()], "tournament")[0]
        assert (cell.value, cell.data_type) == (name, "s")


def test_names_like_numbers_and_dates_are_text_in_xlsx(cup):
    cells = column(book_of(cup)["Standings"], "username")
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in NAMES}


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_standings_over_two_stages_import_again_as_a_roster(olga, tmp_path, format):
    cup = Evening(olga, [Api.of(name) for name in NAMES], SWISS | {"rounds": 1, "advance": 2}, KNOCKOUT)
    cup.win("1-2")  # an upset, so that the second stage's seeds are not the first's
    cup.play_out()
    file = tmp_path / f"results.{format}"
    duelctl("tournament", "export", cup.id, "--output", file)
    again = duelctl("tournament", "import", Evening(olga, 0, start=False).id, file, "--json")
    assert [(entry["seed"], entry["player"]) for entry in again] == list(enumerate(NAMES, start=1))


def test_before_the_start_the_entries_are_exported(olga):
    cup = Evening(olga, 2, start=False)
    assert [(r["rank"], r["username"]) for r in rows_of(exports.export(cup.id, "csv"))] == [
        ("", "p1"),
        ("", "p2"),
    ]
    assert book_of(cup)["Matches"].max_row == 1
    assert "Entered: p1, p2" in duelctl("tournament", "export", cup.id, "--format", "text")


def test_text_is_short_lines_for_a_chat(olga):
    cup = Evening(olga, 2)
    assert duelctl("tournament", "export", cup.id, "--format", "text").endswith("Playing now:\np1 v p2\n")
    cup.play_out()
    lines = duelctl("tournament", "export", cup.id, "--format", "text").splitlines()
    assert lines[1:] == ["Champion: p1", "Standings (won-drawn-lost):", "1. p1 1-0-0", "2. p2 0-0-1"]


def test_text_has_a_heading_for_each_group(olga):
    cup = Evening(olga, 4, LEAGUE | {"groups": 2, "advance": 1}, KNOCKOUT)
    cup.win("p4")
    text = duelctl("tournament", "export", cup.id, "--format", "text")
    assert "Group 1:\n1. p4 1-0-0\n2. p1 0-0-1\nGroup 2:\n1. p2 0-0-0\n2. p3 0-0-0\n" in text


def test_json_alone_means_the_json_format(cup):
    exported = duelctl("tournament", "export", cup.id, "--json")
    assert exported == json.loads(duelctl("tournament", "export", cup.id, "--format", "json"))
    assert (exported["id"], exported["matches"]) == (cup.id, cup.all("matches"))


@pytest.mark.parametrize("name", ['../"Été"; x=\\', "大会", "a" * 100])
def test_the_filename_is_safe_in_a_header(olga, name):
    cup = Evening(olga, 0, start=False, name=name)
    for format in exports.FORMATS:
        assert re.fullmatch(r"[a-z][a-z0-9_-]{1,90}\.[a-z]+", exports.export(cup.id, format).filename)


def test_an_unknown_format_or_part_is_refused(cup):
    with refused("invalid_request", "csv, json, text, xlsx"):
        exports.export(cup.id, "pdf")
    with refused("invalid_request", "standings, matches"):
        exports.export(cup.id, "csv", "duels")


def test_each_link_opens_its_players_password_page(db, client):
    rows = rows_of(exports.links(links.make(accounts.create_players(usernames=["Zoë", "bob"]), key="k")))
    assert [row["username"] for row in rows] == ["Zoë", "bob"]
    for row in rows:
        page = client.get(row["link"], follow=True)
        assert page.context["form"].user.username == row["username"]


@pytest.mark.slow
def test_xlsx_goes_through_a_pipe_unharmed(site):
    (site.folder / "cup.json").write_text(json.dumps({"name": "Cup", "stages": [KNOCKOUT]}))
    cup = site.duelctl("tournament", "create", "cup.json")["id"]
    with site.spawn("tournament", "export", cup, "--format", "xlsx", stdout=subprocess.PIPE) as process:
        book = openpyxl.load_workbook(io.BytesIO(process.stdout.buffer.read()))
    assert book.sheetnames == ["Standings", "Matches"]


@pytest.mark.parametrize("size", [1, 4, 6])
def test_matches_read_in_parts_make_the_same_files(olga, monkeypatch, size):
    cup = Evening(olga, 4, {"format": "round_robin"})
    whole = exports.export(cup.id, "csv", "matches")
    monkeypatch.setattr(exports.files, "MATCHES_PER_READ", size)
    assert (exports.export(cup.id, "csv", "matches"), len(rows_of(whole))) == (whole, 6)
    assert json.loads(exports.export(cup.id, "json").content)["matches"] == cup.all("matches")
