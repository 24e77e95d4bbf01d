"""What `duelctl` and the exports say of leagues, arenas, waiting lists and carried-over players."""

import io
import json
from pathlib import Path

import openpyxl
import pytest
from django.core.management import CommandError

from duels.services import bots
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, wait, work
from tests.tournaments.test_arenas import Arena
from tests.tournaments.test_carry_over import TIERS, Ladder
from tests.tournaments.test_exports import rows_of
from tournaments import exports
from tournaments.exports import files
from tournaments.services import rulings

DAY = 86_400
ARENA = {"format": "arena", "duration_seconds": 3_600}
LEAGUE = {"format": "round_robin", "round_seconds": DAY}
EXAMPLES = Path(__file__).parents[2] / "docs/examples"
pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture(autouse=True)
def _wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


def said(*arguments):
    return " ".join(duelctl(*arguments).split())


def shown(cup):
    return said("tournament", "show", cup.id)


def table(cup, part):
    """As CSV, once the workbook and the JSON are seen to have as much."""
    export = exports.export(cup.id, "csv", part)
    header = export.content.decode("utf-8-sig").splitlines()[0].split(",")
    sheet = openpyxl.load_workbook(io.BytesIO(exports.export(cup.id, "xlsx").content))[part.capitalize()]
    assert [cell.value for cell in sheet[1]] == header == list(dict.fromkeys(header))
    assert len(json.loads(exports.export(cup.id, "json").content)[part]) == sheet.max_row - 1
    return rows_of(export)


def chat(cup):
    return exports.export(cup.id, "text").content.decode()


def test_an_empty_arena_before_during_and_after(olga, clock):
    cup = Arena(olga, [], ARENA, start=False)
    assert "The arena lasts 1 h." in shown(cup)
    duelctl("tournament", "start", cup.id)
    assert "End of the arena: Fri 2027-01-08 20:00 UTC. Stage 1: Arena Nobody has entered." in shown(cup)
    assert "running until Fri 2027-01-08 20:00 UTC" in said("tournament", "list")
    wait(clock, 3_600)
    assert (table(cup, "standings"), table(cup, "matches")) == ([], [])
    assert "Champion: none" in chat(cup)


def test_an_arena_with_a_voided_duel_and_a_hidden_one(olga, monkeypatch):
    monkeypatch.setattr(files, "MATCHES_PER_READ", 2)
    cup = Arena(olga, 3, ARENA | {"tiebreaks": ["wins"]})
    for _ in range(3):
        duel = cup.offer("p1")
        cup.answer("p2")
    rulings.void_duel(duel_id=duel, by=None, reason="A dispute")
    cup.offer("p3")
    rows = table(cup, "matches")
    assert [(row["round"], row["winner"], row["decided_by"]) for row in rows] == [
        *[("1", "p2", "play")] * 2,
        ("1", "", "void"),
    ]
    assert list(rows[0])[-1] == "tournament"
    assert table(cup, "standings")[0]["wins"] == "2"
    assert ("p1 v p2 (void)" in shown(cup), "Round" in shown(cup), "p3 v" in shown(cup)) == (
        True,
        False,
        False,
    )


def test_a_league_has_its_closings_and_what_a_missed_duel_counts(olga, clock):
    cup = Evening(olga, 2, LEAGUE | {"duels": 2, "scoring": "points", "tiebreaks": ["buchholz_cut"]})
    assert "(playing until Sat 2027-01-09 19:00 UTC)" in shown(cup)
    assert "p1 v p2, until Sat 2027-01-09 19:00 UTC" in chat(cup)
    first, second = cup.match_of("p1")["duels"]
    for name, duel in (("p1", first), ("p2", first), ("p1", second)):
        cup[name].play(duel)
    wait(clock, DAY)
    [match], [row] = cup.all("matches"), table(cup, "matches")
    assert list(row.items())[-4:] == [
        ("duel_2_score_2", ""),
        ("tournament", "Cup"),
        ("closes_at", "2027-01-09T19:00:00Z"),
        ("missed_score", str(match["missed_score"])),
    ]
    assert f"to no-show (as {match['missed_score']:,})" in shown(cup)
    assert list(table(cup, "standings")[0])[-3:] == ["buchholz_cut", "average_score", "tournament"]


def test_divisions_show_who_moves_and_the_next_run_what_it_waits_for(olga, clock):
    league = Ladder(olga, clock, 4, TIERS, promote=1)
    assert [row["moves"] for row in table(league.first, "standings")] == ["", "down", "up", ""]
    assert "Division 2:\n1. p3 0-0-0 (up)\n2. p4 0-0-0\n" in chat(league.first)
    assert ("Division 2 p3 v p4" in shown(league.first), "Moves" in shown(league.first)) == (True, True)
    league.half_hours(2)
    assert f"from the last run ({league.first.id})" in shown(league.latest)
    assert f"open, waits for {league.first.id}" in said("tournament", "list")
    assert f"when {league.first.id} is over carried over, 1 up and down" in said("schedule", "list")


def test_a_waiting_list_is_told_from_the_entries(olga, ada):
    cup = Evening(olga, 2, start=False, max_players=2, waiting_list=True)
    assert said("tournament", "enter", cup.id, "ada").startswith("ada is on the waiting list.")
    assert "2 of 2 players, and 1 on the waiting list" in shown(cup)
    assert shown(cup).endswith("p1 p2 ada waiting list")
    assert "2 and 1 waiting" in said("tournament", "list")
    assert "Entered: p1, p2\nWaiting list: ada\n" in chat(cup)
    assert rows_of(exports.export(cup.id, "csv"))[-1]["status"] == "waiting"


def test_a_schedule_warns_of_a_calendar_that_does_not_fit(db, tmp_path):
    example = EXAMPLES / "monthly-league.toml"
    assert "apart" not in said("schedule", "add", example)
    (file := tmp_path / "large.toml").write_text(example.read_text().replace("= 12", "= 24"))
    assert "lasts 49 days, but two starts can be 28 days apart" in said("schedule", "add", file)


@pytest.mark.slow
@pytest.mark.parametrize("stage", [ARENA, LEAGUE], ids=["arena", "league"])
def test_bots_rehearse_it(olga, clock, stage):
    cup = Evening(olga, [], stage, start=False)
    duelctl("tournament", "fill", cup.id, "--bots", 2)
    duelctl("tournament", "start", cup.id)
    for _ in range(200):
        work()
        bots.take_turns()
        if any(match["decided_by"] == "play" for match in cup.all("matches")):
            return
        wait(clock, 2)
    pytest.fail("The bots finished no match.")


def test_a_schedules_file_is_sent_to_the_right_command(db):
    with pytest.raises(CommandError, match="duelctl schedule add"):
        duelctl("tournament", "create", Path(__file__).parents[2] / "docs/examples/weekly-arena.toml")
