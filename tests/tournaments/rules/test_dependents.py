"""A ruling in a closed stage undoes only what depends on it."""

from random import Random

import pytest

from tests.helpers import refused
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, LOSE, SWISS, WIN, Hall
from tests.tournaments.rules.test_properties import CheckedHall
from tests.tournaments.rules.test_rulings import struck

GROUPS = LEAGUE | {"groups": 2, "advance": 2}  # of 8, they are 1, 4, 5, 8 and 2, 3, 6, 7


def between(hall, *players, stage=1):
    [match] = [match for match in hall.matches(stage=stage) if set(match.players) == set(players)]
    return match


def groups_played(*stages):
    hall = CheckedHall(8, *stages)
    while len(hall.t.stages) == 1:
        hall.play_round()
    return hall


@pytest.mark.parametrize("then", [KNOCKOUT, DOUBLE, LEAGUE, SWISS], ids=lambda stage: stage["format"])
@pytest.mark.parametrize("rounds", [0, 1, 9])
def test_swapping_third_and_fourth_in_a_group_leaves_the_next_stage_alone(then, rounds):
    hall = groups_played(GROUPS, then)
    for _ in range(rounds):
        hall.play_round()
    before = hall.matches(stage=2), hall.t.status, hall.t.champion
    hall.rule(between(hall, 5, 8), 8)
    assert (hall.matches(stage=2), hall.t.status, hall.t.champion) == before
    assert (hall.table()[8].rank, hall.table()[5].rank) == (3, 4)
    assert hall.ranks[8] < hall.ranks[5]


def test_a_qualifier_who_has_since_withdrawn_is_no_reason_to_undo_anything():
    hall = groups_played(GROUPS, KNOCKOUT)
    hall.withdraw(4)
    knockout = hall.play_out().matches(stage=2)
    hall.rule(between(hall, 5, 8), 8)
    assert (hall.matches(stage=2), hall.table()[4].rank) == (knockout, 2)


def test_a_bracket_that_would_only_be_mirrored_stands():
    hall = groups_played(GROUPS, KNOCKOUT).play_out()
    knockout = hall.matches(stage=2)
    hall.rule(between(hall, 1, 8), None)  # 2 becomes the better of the group winners
    assert (hall.matches(stage=2), hall.t.champion) == (knockout, 1)


def test_a_new_qualifier_undoes_their_own_way_through_the_bracket_and_no_more():
    hall = groups_played(GROUPS, KNOCKOUT).play_out()
    other_semi, semi, final = (between(hall, *pair, stage=2) for pair in [(1, 3), (2, 4), (1, 2)])
    with refused("play_has_begun", semi.key):
        hall.rule(between(hall, 4, 5), 5)
    assert struck(hall.rule(between(hall, 4, 5), 5, cascade=True)) == [*semi.duels, *final.duels]
    assert (hall.t.matches[other_semi.key], hall.pairs, hall.t.champion) == (other_semi, [(2, 5)], None)
    assert hall.play_out().ranks == {1: 1, 2: 2, 3: 3, 5: 3, 4: 5, 6: 6, 7: 7, 8: 8}


def test_play_in_the_other_half_does_not_stand_in_the_way():
    hall = groups_played(GROUPS, KNOCKOUT)
    hall.win(1)
    hall.rule(between(hall, 4, 5), 5)
    assert (hall.pairs, between(hall, 1, 3, stage=2).winner) == ([(2, 5)], 1)


def test_a_void_that_leaves_its_match_decided_undoes_nothing():
    hall = Hall(4, KNOCKOUT | {"duels": 3})
    hall.win(4)
    hall.play_out()
    semi, final = between(hall, 1, 4), between(hall, 1, 2)
    assert struck(hall.void(semi.duels[0])) == [semi.duels[0]]
    assert (hall.t.champion, between(hall, 1, 2)) == (1, final)


def test_a_ruling_can_take_away_the_reset_of_a_qualifier():
    hall = Hall(2, DOUBLE | {"advance": 2}, KNOCKOUT)
    for winner in (1, 2, 1):
        hall.win(winner)
    hall.rule(hall.matches(stage=1, bracket="final")[0], 1, cascade=True)
    assert [match.position for match in hall.play_out().matches()] == [0, 1, 2]


def way_to_the_final(hall):
    """The second stage's draw, without regard to which half of anything is written first."""
    parts = [frozenset(m.players) for m in hall.matches(stage=2, bracket="winners", round=1)]
    while len(parts) > 1:
        parts = [frozenset(two) for two in zip(parts[::2], parts[1::2], strict=True)]
    return parts


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_a_late_ruling_gives_the_draw_that_an_early_one_would_have(seed):
    rng = Random(seed)
    groups = rng.randint(1, 4)
    stages = LEAGUE | {"groups": groups, "advance": rng.randint(2, 3)}, rng.choice([KNOCKOUT, DOUBLE])
    players = rng.randint(4 * groups, 5 * groups)
    early, late = Hall(players, *stages), Hall(players, *stages)

    def scores(match):
        return Random(f"{seed} {match.key}").choice([WIN, LOSE])

    early.play_round(scores)
    match = rng.choice(early.matches(round=1))
    early.rule(match, match.loser)
    early.play_out(scores)
    drawn = way_to_the_final(late.play_out(scores))
    undone = struck(late.rule(match, match.loser, cascade=True))
    assert (way_to_the_final(late), late.table()) == (way_to_the_final(early), early.table())
    assert bool(undone) == (way_to_the_final(late) != drawn)
    assert sorted(late.play_out(scores).ranks) == sorted(early.ranks)
