"""A roster's group or division column, in a short import and in a batched one."""

import pytest

from duels.logbook.models import LogEntry
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.services import batches
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import SWISS
from tests.tournaments.sheets import xlsx
from tournaments import exports
from tournaments.imports import rosters
from tournaments.services import imports

TIERS = {"format": "round_robin", "groups": 3, "grouping": "tiers"}


@pytest.fixture(params=[batches.SIZE, 1], ids=["short", "long"])
def new(request, olga, monkeypatch):
    monkeypatch.setattr(batches, "SIZE", request.param)
    return lambda stage=TIERS, **fields: Evening(olga, [], stage, start=False, **fields)


def imported(cup, content):
    """The remarks."""
    said, rows = [], rosters.read(content.encode() if isinstance(content, str) else content, "club")
    imports.import_roster(
        tournament_id=cup.id, rows=rows, source="club", create=True, by=None, tell=said.append
    )
    return said


def groups_of(cup):
    return {entry["player"]: entry["group"] for entry in cup.all("entries")}


def test_the_column_fixes_the_groups_however_they_are_written(new, olga):
    cup = new()
    sheet = "username, Division \nann,3\nben,c\ncat,Division 2\ndan,GROUP B\neve,1.0\nfay,div. 1"
    assert imported(cup, sheet) == []
    olga.post(f"{cup.path}/start")
    assert groups_of(cup) == {"ann": 3, "ben": 3, "cat": 2, "dan": 2, "eve": 1, "fay": 1}


def test_a_workbook_of_real_names_has_groups_too(new):
    cup = new()
    imported(cup, xlsx([["Group", "Name"], [2.0, "Ann Lee"], ["A", "Bo Kim"]]))
    assert groups_of(cup) == {"Ann_Lee": 2, "Bo_Kim": 1}


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        ("Premier,", "'Premier' is not a division"),
        ("0,", "'0' is not a division"),
        ("1.000,", "'1.000' is not a division"),
        ("groups,", "'groups' is not a division"),
        ("4,", "'4' is division 4, but there are only 3"),
        (",D", "'D' is division 4, but there are only 3"),
        ("1,B", "It has both '1' and 'B'"),
    ],
)
def test_a_bad_group_is_refused_by_row_and_enters_nobody(new, cells, why):
    with pytest.raises(Refusal, match=f"row 3: {why}"):
        imported(new(), f"username,division,group\nann,1,A\nbo,{cells}")
    assert not Player.objects.filter(username="ann").exists()


@pytest.mark.parametrize("stage", [SWISS, {"format": "round_robin"}], ids=["swiss", "one table"])
def test_without_groups_the_column_is_ignored_with_a_remark(new, stage):
    cup = new(stage)
    [remark] = imported(cup, "username,group,group\nann,Juniors,x\nbo,2,")
    assert ("is ignored" in remark, groups_of(cup)) == (True, {"ann": None, "bo": None})


def test_importing_again_moves_a_player_and_points_out_empty_cells(new):
    cup = new()
    imported(cup, "username,group\nann,1\nbo,2")
    [remark] = imported(cup, "username,group\nann,3\nbo,")
    assert remark.startswith("Warning: Rows with no division: 1, from row 3.")
    assert groups_of(cup) == {"ann": 3, "bo": 2}


def test_rows_past_the_last_place_go_on_the_waiting_list_with_their_groups(new):
    cup = new(max_players=2, waiting_list=True)
    imported(cup, "username,group\nann,1\nbo,1\ncy,2")
    assert LogEntry.objects.latest("id").what.startswith("Players entered: 2. Put on the waiting list: 1.")
    assert (cup.get()["waiting"], groups_of(cup)["cy"]) == (1, 2)


def test_exported_entries_bring_their_groups_along(new):
    first, second = new(), new()
    imported(first, "username,group\nann,3\nbo,2")
    imported(second, exports.export(first.id, "csv").content)
    assert groups_of(second) == {"ann": 3, "bo": 2}
