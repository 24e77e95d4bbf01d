"""Who gets a Swiss's bye, and that a small field plays all its rounds."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from tests.tournaments.rules.hall import DRAW, KNOCKOUT, LOSE, SWISS, WIN, Hall, better_seed_wins, without


def rounds_played(hall):
    assert max(Counter(frozenset(match.players) for match in hall.matches(stage=1)).values()) == 1
    return hall.matches(stage=1)[-1].round


def byes(hall):
    return [match.winner for match in hall.matches(stage=1, decided_by="bye")]


def test_someone_who_never_turns_up_does_not_advance_on_a_bye():
    hall = Hall(5, SWISS | {"rounds": 2, "advance": 4}, KNOCKOUT).play_out(without(4))
    assert (byes(hall), sorted(hall.t.stage.seeds)) == ([5, 3], [1, 2, 3, 5])


def test_a_no_show_gets_the_bye_if_nobody_else_can_take_it():
    hall = Hall(3, SWISS | {"rounds": 3})
    hall.play_round()
    hall.play_out(lambda match: without(1)(match) if match.round == 2 else better_seed_wins(match))
    assert byes(hall) == [3, 2, 1]


@pytest.mark.parametrize("players", [5, 7, 9, 13, 21, 41, 171])
def test_nobody_gets_a_bye_straight_after_a_no_show_if_another_can_take_it(players):
    """Two rounds, since in the second anyone but the first round's bye can take it."""
    rng = Random(players)
    for _ in range(1 + 100 // players):
        absent = rng.sample(range(1, players), rng.randint(1, players - 2))
        hall = Hall(players, SWISS | {"rounds": 2}).play_out(without(*absent))
        assert byes(hall)[1] not in absent


@pytest.mark.parametrize("players", [11, 15, 23])
def test_the_same_holds_in_later_rounds(players):
    rng = Random(players)
    for _ in range(5):
        hall = Hall(players, SWISS | {"rounds": 4})
        hall.play_out(lambda match: rng.choices([WIN, LOSE, (0, None), (None, 0)], [6, 6, 1, 1])[0])
        for before, round in pairwise(range(1, 5)):
            missed = {player for match in hall.matches(round=before) for player in match.no_shows}
            assert missed.isdisjoint(match.winner for match in hall.matches(round=round, decided_by="bye"))


def test_five_play_four_rounds_though_the_last_seed_beats_the_first():
    hall = Hall(5, SWISS | {"rounds": 4})
    hall.play_out(lambda m: better_seed_wins(m)[:: -1 if set(m.players) == {1, 5} else 1])
    assert rounds_played(hall) == 4


@pytest.mark.slow
@pytest.mark.parametrize("players", range(2, 23))
def test_a_small_field_plays_as_many_rounds_as_it_has_opponents_for(players):
    rng, most = Random(players), players - 1 + players % 2
    for _ in range(max(1, 600 // players**2)):
        rounds = min(20, rng.randint(max(1, most - 2), most + 1))
        hall = Hall(players, SWISS | {"rounds": rounds}).play_out(lambda match: rng.choice([WIN, LOSE, DRAW]))
        assert rounds_played(hall) == min(rounds, most)


@pytest.mark.parametrize("seed", range(20))
def test_those_who_stay_play_all_the_rounds_that_a_withdrawal_leaves_possible(seed):
    rng, hall = Random(seed), Hall(6, SWISS | {"rounds": 4})
    hall.withdraw(rng.randint(1, 6))
    assert rounds_played(hall.play_out(lambda match: rng.choice([WIN, LOSE]))) == 4
