"""A league's deadlines, through the API and the worker."""

from datetime import timedelta

import pytest
from django.utils import timezone

from ledger.verify import verify
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, freeze, wait, work
from tournaments.services import rulings

DAY = 86_400


@pytest.fixture
def league(olga, clock):
    def start(players=2, **stage):
        stage = {"format": "round_robin", "round_seconds": DAY, **stage}
        return Evening(olga, players, stage, rules={"game_seconds": 900})

    yield start
    assert verify().faults == []


def at(seconds):
    return (timezone.now() + timedelta(seconds=seconds)).isoformat().replace("+00:00", "Z")


def only_match(cup):
    [match] = cup.all("matches")
    return match


def test_every_fixture_has_its_dates_before_it_opens(league):
    found = {(m["round"], m["opens_at"], m["closes_at"]) for m in league(4).all("matches")}
    assert found == {(1, None, at(DAY)), (2, at(DAY), at(2 * DAY)), (3, at(2 * DAY), at(3 * DAY))}


def test_the_deadline_does_not_restart_when_the_first_player_finishes(league, clock):
    cup, closes_at = league(), at(DAY)
    duel = cup.duel_of("p1")
    wait(clock, DAY / 2)
    cup["p1"].play(duel)
    assert cup.duel(duel)["start_by"] == cup["p2"].get("/me")["start_by"][duel] == closes_at
    wait(clock, DAY / 2 - 1)
    assert cup.duel(duel)["status"] == "active"
    wait(clock, 1)
    assert (only_match(cup)["winner"], only_match(cup)["decided_by"]) == ("p1", "forfeit")


def test_a_whole_match_is_extended_but_not_a_game_under_way(league):
    cup = league(duels=3)
    first, *others = only_match(cup)["duels"]
    cup["p1"].start(first)
    duelctl("duel", "extend", first, "--match", "--seconds", DAY, "--reason", "Away")
    assert [cup.duel(duel)["start_by"] for duel in others] == [at(2 * DAY)] * 2
    assert cup.duel(first)["playing_until"] == at(900)


def test_playing_at_the_last_minute_traps_nobody(league, clock):
    cup = league()
    duel = cup.duel_of("p1")
    wait(clock, DAY - 1)
    cup["p1"].start(duel)
    wait(clock, 100)
    cup["p1"].act(duel, "leave")
    wait(clock, 599)
    cup["p2"].play(duel)
    work()
    assert (only_match(cup)["winner"], only_match(cup)["decided_by"]) == ("p2", "play")


def test_a_window_waits_while_its_player_is_in_another_game_of_the_match(league, clock):
    cup = league(duels=2)
    one, other = only_match(cup)["duels"]
    for duel in (one, other):
        cup["p1"].leave(duel)
    wait(clock, DAY - 1)
    cup["p2"].start(one)
    wait(clock, 1)
    wait(clock, 700)
    for duel in (one, other):
        cup["p2"].play(duel)
    work()
    assert None not in [score for pair in only_match(cup)["scores"] for score in pair]


def test_neither_an_earlier_game_nor_another_tournaments_excuses_a_no_show(league, olga, clock):
    cup = league(duels=2)
    played, _ = only_match(cup)["duels"]
    cup["p1"].play(played)
    cup["p2"].leave(played)
    wait(clock, DAY - 10)
    cup["p2"].start(Evening(olga, list(cup.players.values())).duel_of("p2"))
    wait(clock, 10)
    match = only_match(cup)
    assert (match["scores"][1], match["missed_score"], match["winner"]) == ([None, None], 5_000, "p1")


def test_the_unstarted_duel_of_a_decided_match_is_cancelled(league):
    cup = league(duels=3)
    *played, spare = only_match(cup)["duels"]
    for duel in played:
        cup["p1"].play(duel)
        cup["p2"].leave(duel)
    work()
    assert (cup.duel(spare)["status"], cup.get()["champion"]) == ("cancelled", "p1")


def test_a_gap_within_the_round_moves_nothing(league, clock):
    cup, closes_at = league(), at(DAY)
    wait(clock, 1_000)
    freeze(clock, 3_600)
    assert only_match(cup)["closes_at"] == cup.duel(cup.duel_of("p1"))["start_by"] == closes_at


def test_a_gap_that_covers_the_closing_moves_it(league, clock):
    cup = league()
    wait(clock, DAY - 100)
    freeze(clock, 3_600)
    assert only_match(cup)["closes_at"] == cup.duel(cup.duel_of("p1"))["start_by"] == at(100)
    wait(clock, 100)
    assert only_match(cup)["decided_by"] == "forfeit"


@pytest.mark.parametrize(("seconds_before", "duels"), [(5_000, 1), (10, 2)])
def test_a_declared_outage_replays_a_no_show_only_if_it_covers_the_closing(
    league, clock, seconds_before, duels
):
    cup = league()
    since = timezone.now() + timedelta(seconds=DAY - seconds_before)
    wait(clock, DAY + 100)
    rulings.declare_outage(since=since, until=since + timedelta(seconds=60), by=None, reason="No network")
    work()
    assert len(only_match(cup)["duels"]) == duels


def test_an_extension_holds_for_both_players(league, clock):
    cup, later = league(), at(2 * DAY)
    duel = cup.duel_of("p1")
    rulings.extend_window(duel_id=duel, seconds=DAY, by=None, reason="On holiday")
    wait(clock, DAY + 10)
    cup["p1"].play(duel)
    assert cup.duel(duel)["start_by"] == only_match(cup)["closes_at"] == later
