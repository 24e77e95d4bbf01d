"""Someone who has left wins nothing by forfeit in a round that had not opened."""

from itertools import permutations
from random import Random

import pytest

from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, NOTE, SWISS, Hall, without
from tournaments.rules import commands as c

GROUPS = LEAGUE | {"groups": 2}


def test_withdrawing_after_ones_group_mates_earns_no_wins_from_later_rounds():
    hall = Hall(8, GROUPS)
    for player in (1, 4, 5):
        hall.withdraw(player)
    wins = {player: line.wins for player, line in hall.play_out().table().items()}
    assert [wins[player] for player in (1, 4, 5, 8)] == [0, 0, 1, 3]  # 4 left during the round against 5


@pytest.mark.parametrize("stages", [[GROUPS], [GROUPS | {"advance": 2}, KNOCKOUT]])
@pytest.mark.parametrize("leavers", list(permutations((1, 4, 5))))
def test_those_who_left_before_any_play_rank_below_all_who_stayed(stages, leavers):
    hall = Hall(8, *stages)
    for player in leavers:
        hall.withdraw(player)
    assert set(list(hall.play_out().ranks)[-3:]) == {1, 4, 5}


def test_one_who_stays_has_their_forfeits_at_once():
    hall = Hall(4, LEAGUE)
    hall.withdraw(1)
    assert [match.winner for match in hall.matches(decided_by="forfeit")] == [4, 3, 2]


def test_a_forfeit_stands_once_its_round_has_opened_even_if_a_void_reopens_an_earlier_one():
    hall = Hall(6, LEAGUE)
    first = hall.match_of(3)
    hall.withdraw(1)
    hall.play_round()
    hall.play_round()
    hall.void(first.open_duel)
    hall.withdraw(5)
    assert hall.matches(players=(1, 5))[0].winner == 5


def test_one_who_is_put_out_for_no_shows_loses_a_later_forfeit_and_gets_it_back_with_their_place():
    hall = Hall(6, LEAGUE)
    hall.withdraw(1)
    hall.play_round(without(2))
    missed = hall.match_of(2)
    hall.play_round(without(2))
    assert hall.table()[2].wins == 0
    hall.rule(missed, missed.opponent_of(2))
    assert hall.table()[2].wins == 1


@pytest.mark.parametrize("stage", [KNOCKOUT, DOUBLE, LEAGUE, SWISS])
def test_two_opponents_who_leave_during_the_break_both_lose_unless_one_is_reinstated(stage):
    hall = Hall(8, stage | {"break_seconds": 60})
    hall.play_round()
    match = next(m for m in hall.matches(round=2) if len(m.seated) == 2)
    for player in match.players:
        hall.withdraw(player)
    assert (hall.t.matches[match.key].decided_by, hall.t.matches[match.key].winner) == ("forfeit", None)
    assert not any(set(later.players) & set(match.players) for later in hall.t.unfinished())
    hall.do(c.Reinstate(match.players[1], NOTE))
    assert hall.t.matches[match.key].winner == match.players[1]


@pytest.mark.parametrize("stage", [KNOCKOUT, DOUBLE, LEAGUE, LEAGUE | {"groups": 3, "legs": 2}, SWISS])
def test_whoever_leaves_and_whenever(stage):
    for players in range(4, 16):
        rng, hall = Random(players), Hall(players, stage | {"break_seconds": 60})
        opened_on_leaving = {}
        while hall.t.status == "running":
            if rng.random() < 0.4:
                player = rng.choice(hall.t.still_in(hall.t.field))
                opened_on_leaving[player] = {(m.bracket, m.round) for m in hall.matches() if m.duels}
                hall.do(rng.choice([c.Withdraw, c.Disqualify])(player, NOTE))
            elif hall.playing:
                hall.play_round()
            else:
                hall.wait(60)
        for match in hall.matches(decided_by="forfeit"):
            if (opened := opened_on_leaving.get(match.winner)) is not None:
                onward = [m for m in hall.t.matches_played_by(match.winner) if m.position >= match.position]
                assert any(
                    m.bracket == bracket and m.round <= round for m in onward for bracket, round in opened
                )
