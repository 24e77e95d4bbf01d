"""What the pages, the admin and the commands say of players who left, and of decisions about them."""

import re

import pytest
from django.core.management import CommandError
from django.test import Client

from tests.console.operator import about, text_of
from tests.helpers import duelctl
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS
from tests.tournaments.test_second_thoughts import QUICK, WHY, client_of, console_of


def admin_page(cup, query=""):
    return console_of(cup.operator).get(f"tournaments/tournament/{cup.id}/change/{query}").text


@pytest.mark.parametrize(
    ("stages", "cheat", "reached"),
    [
        ([KNOCKOUT | {"third_place": True}], "p1", ["Champion", "Semi-finals", "Semi-finals", "Final"]),
        ([KNOCKOUT | {"third_place": True}], "p3", ["Champion", "Final", "Semi-finals", "Semi-finals"]),
        ([KNOCKOUT | {"advance": 2}, LEAGUE], "p1", ["Champion", *["Stage 1 · Round 1"] * 2, "Place 4"]),
    ],
)
def test_no_label_contradicts_a_place_after_a_disqualification(olga, stages, cheat, reached):
    cup = Evening(olga, 4, *stages, **QUICK)
    cup.play_out()
    duelctl("tournament", "disqualify", cup.id, cheat, *WHY)
    for page in (Client().get(cup.path).text, admin_page(cup)):
        assert re.findall(r'<td class="reached">(.*?)</td>', page) == reached


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stage", "cheats", "said"),
    [
        (KNOCKOUT, ["p1"], ["p1 won the final but was disqualified, so the title passes to p2."]),
        (DOUBLE, ["p1"], ["p1 won the final but was disqualified, so the title passes to p2."]),
        (KNOCKOUT, ["p1", "p2"], ["p1 won the final but was disqualified, and there is no champion."]),
        (KNOCKOUT, ["p2"], []),
    ],
)
def test_the_bracket_marks_the_disqualified_and_says_where_the_title_went(olga, stage, cheats, said):
    cup = Evening(olga, 4, stage, **QUICK)
    cup.play_out()
    for cheat in cheats:
        duelctl("tournament", "disqualify", cup.id, cheat, *WHY)
    for page in (Client().get(cup.path).text, Client().get(f"{cup.path}?projector").text, admin_page(cup)):
        assert set(re.findall(r'class="side[\w ]* disqualified" data-player="(\w+)"', page)) == set(cheats)
        assert re.findall(r"\w+ won the final.*?\.", page) == said


def test_those_who_left_before_the_start_can_be_reinstated_in_the_admin(olga, monkeypatch):
    cup, console = Evening(olga, 3, start=False), console_of(olga)
    console.decide(about(cup, "withdraw"), player="p1")
    console.decide(about(cup, "disqualify"), player="p2")

    def offered(query=""):
        return re.findall(r'reinstate/\?player=(\w+)">Reinstate', admin_page(cup, query))

    assert offered() == ["p2", "p1"]
    monkeypatch.setattr("tournaments.layout.entrants.LEAVERS_ON_A_PAGE", 1)
    assert (offered(), offered("?page-left=2")) == (["p2"], ["p1"])
    assert "page-left=2" in admin_page(cup)
    assert "until an operator reinstates them" in console.review(about(cup, "enter"), player="p2").text
    for name in ("p1", "p2"):
        console.decide(about(cup, "reinstate"), player=name, reason="")
    assert (offered(), cup.get()["players"]) == ([], 3)


def test_a_player_whom_an_operator_withdrew_is_not_told_that_they_did_it(olga):
    cup = Evening(olga, 4, LEAGUE)
    duelctl("tournament", "withdraw", cup.id, "p1")
    page = client_of(cup["p1"]).get(cup.path).text
    assert "You are withdrawn from this tournament." in page
    assert "withdrew" not in page


def test_the_review_of_a_ruling_that_changes_a_qualifier_names_the_pairings(olga):
    cup = Evening(olga, 5, LEAGUE | {"advance": 4}, KNOCKOUT, **QUICK)
    while (match := cup.playing[0])["stage"] == 1:
        cup.win(min(match["players"]))
    [swapped] = [match for match in cup.all("matches") if set(match["players"]) == {"p3", "p4"}]
    said = console_of(olga).review(about(cup, "rule"), match=swapped["id"], winner="p4").said
    pairs = ["p1 no longer meets p4", "p2 no longer meets p3", "p1 meets p3", "p2 meets p4"]
    assert [x for x in said if "meets" in x] == [f"{pair} (stage 2, winners, round 1)." for pair in pairs]
    assert "next match" not in " ".join(said)


def test_a_ban_says_what_it_leaves_and_how_to_undo_it(olga):
    cup = Evening(olga, 4)
    said = duelctl("player", "ban", "p1")
    assert ("every unfinished tournament" in said, "tournament disqualify" in said) == (True, True)
    form = console_of(olga).get(f"players/player/{cup['p2'].player.pk}/decide/ban/")
    assert "disqualify the player there" in text_of(form.text)
    with pytest.raises(CommandError, match="Lift the ban first"):
        duelctl("tournament", "reinstate", cup.id, "p1")
    duelctl("player", "erase", "p1")
    cup["p1"].player.refresh_from_db()
    with pytest.raises(CommandError, match=r"can no longer play\.$"):
        duelctl("tournament", "reinstate", cup.id, cup["p1"].player.username)


def test_the_review_of_a_swiss_reinstatement_says_which_round_is_missed(olga):
    cup, console = Evening(olga, 4, SWISS | {"rounds": 3}, **QUICK), console_of(olga)

    def missed():
        return [x for x in console.review(about(cup, "reinstate"), player="p1").said if "without" in x]

    cup.win("p1")
    duelctl("tournament", "withdraw", cup.id, "p1")
    assert missed() == []
    cup.win("p2")
    assert missed() == ["Round 2 was paired without p1, who sits it out."]


def test_a_lobby_row_cannot_wrap_a_dot_onto_a_line_of_its_own(client, olga):
    Evening(olga, 2, start=False, starts_at="2099-01-01T20:00:00Z")
    assert "Knockout&nbsp;· 2 players&nbsp;· <time" in client.get("/").text
