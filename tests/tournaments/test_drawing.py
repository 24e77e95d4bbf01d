import pytest

from tests.helpers import duelctl
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS
from tournaments.exports import drawing
from tournaments.shapes import Match, Standing


def match(round, players, scores=(), winner=None, by=None):
    status = "finished" if by else "waiting"
    return Match("id", 1, round, None, "winners", players, status, None, (), list(scores), winner, by)


def test_a_bracket_shows_byes_rulings_and_places_not_yet_filled():
    matches = [
        match(1, ["ada", None], winner="ada", by="bye"),
        match(1, ["大会", "eve"]),
        match(2, ["ada", None]),
    ]
    assert drawing.tree(matches) == [
        "ada ───┐",
        "       ├─ ada ─┐",
        "(bye) ─┘       │",
        "               ├─ ?",
        "大会 ──┐       │",
        "       ├─ ? ───┘",
        "eve ───┘",
    ]
    ruled = match(1, ["ada", "bob"], [(12_000, -500)], "bob", "ruling")
    assert drawing.tree([ruled])[2] == "bob -500 (by ruling) ─┘"


def test_numbers_line_up_on_their_decimal_point():
    lines = [
        Standing(1, "ada", "entered", 1, None, 10, 1, 0, 10.5, {"average_score": 10_250}),
        Standing(2, "007", "withdrawn", 1, None, 0, 0, 1, 0, {"average_score": None}),
    ]
    assert drawing.standings(lines) == [
        "Rank  Player            W  D  L  Points  Average score",
        "   1  ada              10  1  0    10.5         10,250",
        "   2  007 (withdrawn)   0  0  1     0.0",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stages", "titles"),
    [
        ([KNOCKOUT | {"third_place": True}], ["Stage 1: Knockout", "Third place", "Standings"]),
        ([DOUBLE], ["Winners' bracket", "Losers' bracket", "Final", "Standings"]),
        ([SWISS | {"rounds": 2}], ["Stage 1: Swiss", "Round 1", "Round 2", "Table"]),
        ([LEAGUE | {"groups": 2, "advance": 1}, KNOCKOUT], ["Group 1", "Group 2", "Standings"]),
    ],
)
def test_every_format_is_shown_with_the_id_of_each_match_that_has_a_player(olga, stages, titles):
    cup = Evening(olga, 5, *stages)
    assert "Standings" not in duelctl("tournament", "show", cup.id)
    cup.play_out()
    lines = duelctl("tournament", "show", cup.id).splitlines()
    assert [line for line in lines if line in titles] == titles
    ids = [line.split()[-1] for line in lines if f"{cup.id}-" in line]
    assert sorted(ids) == sorted(match["id"] for match in cup.all("matches") if any(match["players"]))


def test_a_match_after_a_break_says_when_it_opens(olga, clock):
    cup = Evening(olga, 4, KNOCKOUT | {"break_seconds": 600})
    cup.win("p1")
    cup.win("p2")
    assert "(opens Fri 2027-01-08 19:10 UTC)" in duelctl("tournament", "show", cup.id)
