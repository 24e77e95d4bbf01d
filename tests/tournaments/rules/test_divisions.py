"""Tiers, given groups, and what one season hands on to the next."""

import pytest

from tests.helpers import refused
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE, LOSE, NOTE, Hall, without
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules import ladder

TIERS = LEAGUE | {"groups": 3, "grouping": "tiers"}


def grouped(players, stage, groups, **fields):
    hall = Hall(players, stage, start=False, **fields)
    hall.do(c.Enter(tuple(groups), by_staff=True, groups=groups))
    hall.do(c.Start(tuple(hall.t.field)))
    return hall


def test_tiers_are_filled_and_ranked_in_their_order():
    hall = Hall(7, TIERS).play_out(lambda match: LOSE)
    assert hall.t.stage.groups == ((1, 2, 3), (4, 5), (6, 7))
    assert (list(hall.ranks), hall.t.champion) == ([3, 2, 1, 5, 4, 7, 6], 3)


def test_those_who_go_on_from_tiers_are_seeded_in_that_order():
    hall = Hall(6, TIERS | {"advance": 2}, LEAGUE).play_out(lambda match: LOSE)
    assert hall.t.stages[1].seeds == (2, 1, 4, 3, 6, 5)


@pytest.mark.parametrize(
    ("stage", "players", "given", "groups"),
    [
        (LEAGUE | {"groups": 2}, 6, {1: 2, 2: 2, 3: 2, 4: 2}, ((5, 6), (1, 2, 3, 4))),
        (TIERS, 7, {7: 1, 6: 1, 5: 2, 4: 2}, ((6, 7), (4, 5), (1, 2, 3))),
        (TIERS, 5, {1: 1, 2: 1, 3: 2, 4: 2}, ((1, 2), (3, 4, 5))),
        (TIERS, 5, {1: 1, 2: 2, 3: 2}, ((1, 2, 3), (4, 5))),
        (TIERS, 4, {1: 9}, ((1, 2), (3, 4))),
    ],
    ids=[
        "the rest even it out",
        "newcomers last",
        "alone at the bottom",
        "alone at the top",
        "no such group",
    ],
)
def test_given_groups_stand(stage, players, given, groups):
    assert grouped(players, stage, given).play_out().t.stage.groups == groups


def test_a_bottom_division_that_newcomers_overfill_sends_its_best_up():
    hall = grouped(9, TIERS, {1: 1, 2: 1, 3: 2, 4: 2, 5: 3, 6: 3}, max_players=9)
    assert hall.t.stage.groups == ((1, 2, 3), (4, 5, 6), (7, 8, 9))


def test_a_group_holds_32():
    with refused("tournament_full", "group 1 would have 33"):
        grouped(33, TIERS, dict.fromkeys(range(1, 34), 1))


def season(players=12, promote=1):
    hall = Hall(players, TIERS)
    hall.apply([e.SeasonLinked(None, promote)])
    return hall


def test_the_marked_places_are_those_that_move():
    t = season().play_out().t
    assert [ladder.moves(t, group) for group in (1, 2, 3)] == [{4: "down"}, {1: "up", 4: "down"}, {1: "up"}]
    assert ladder.next_divisions(t, 1) == [[1, 2, 3, 5], [4, 6, 7, 9], [8, 10, 11, 12]]


def test_nobody_goes_both_ways():
    t = season(9, promote=5).play_out().t
    assert ladder.moves(t, 2) == {1: "up", 3: "down"}
    assert ladder.next_divisions(t, 5) == [[1, 2, 4], [3, 5, 7], [6, 8, 9]]


def test_the_place_of_someone_who_left_or_never_played_is_filled_from_below():
    hall = season()
    hall.withdraw(12)
    t = hall.play_out(without(11)).t
    assert ladder.next_divisions(t, 1, closed=[2]) == [[1, 3, 5, 4], [6, 7, 9, 8], [10]]


def test_a_cancelled_season_hands_on_its_divisions_as_they_were():
    hall = season(6)
    hall.play_round(lambda match: None)
    hall.do(c.Cancel(NOTE))
    assert ladder.next_divisions(hall.t, 1) == [[1, 2], [3, 4], [5, 6]]


def test_without_tiers_the_order_is_that_of_the_final_places():
    t = Hall(4, KNOCKOUT | {"third_place": True}).play_out(lambda match: LOSE).t
    assert ladder.next_divisions(t, 0) == [[3, 4, 2, 1]]
