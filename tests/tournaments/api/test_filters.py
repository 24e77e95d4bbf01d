import pytest

from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import LEAGUE


@pytest.mark.slow
def test_lists_are_filtered_by_player_and_round(olga, ada):
    cup = Evening(olga, 4, LEAGUE)
    matches = cup.all("matches")
    assert cup.all("matches?player=P2&limit=2") == [m for m in matches if "p2" in m["players"]]
    assert cup.all("matches?round=2") == [m for m in matches if m["round"] == 2]
    assert [m["players"] for m in cup.all("matches?round=3&player=p2")] == [["p1", "p2"]]
    for part in ("entries", "standings"):
        assert cup.all(f"{part}?player=p3") == [row for row in cup.all(part) if row["player"] == "p3"]
        assert cup.all(f"{part}?player=ada") == []
        olga.get(f"{cup.path}/{part}?player=nobody", expect="invalid_request")
