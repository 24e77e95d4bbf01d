from collections import Counter
from itertools import combinations
from random import Random

import pytest

from tests.tournaments.rules.hall import (
    BOTH_ABSENT,
    DOUBLE,
    DRAW,
    KNOCKOUT,
    LEAGUE,
    LOSE,
    SWISS,
    WIN,
    Hall,
    better_seed_wins,
)
from tournaments.rules import commands as c
from tournaments.rules.seeding import bracket_slots


@pytest.mark.parametrize(("reset", "finals"), [(True, 2), (False, 1)])
def test_the_final_is_replayed_once_if_the_losers_champion_wins_it(reset, finals):
    hall = Hall(4, DOUBLE | {"reset": reset})
    hall.play_out(
        lambda m: (WIN if m.players[0] == 2 else LOSE) if m.bracket == "final" else better_seed_wins(m)
    )
    assert (len(hall.matches(bracket="final")), hall.t.champion, hall.ranks[1]) == (finals, 2, 2)


def test_losers_drop_crossed_so_that_early_rounds_have_no_rematch():
    hall = Hall(16, DOUBLE).play_out()
    early = hall.matches(bracket="winners", round=1) + hall.matches(bracket="losers", round=2)
    assert len({frozenset(match.players) for match in early}) == len(early)


def test_a_no_show_drops_like_any_loser_and_two_are_both_out():
    hall = Hall(4, DOUBLE)
    hall.finish(hall.match_of(1), (10_000, None))
    hall.finish(hall.match_of(2), BOTH_ABSENT)
    assert hall.pairs == [(1, 4)]
    assert hall.playing[0].bracket == "final"


@pytest.mark.parametrize(("players", "legs"), [(2, 1), (5, 1), (6, 2), (32, 1)])
def test_in_a_round_robin_everyone_meets_everyone(players, legs):
    hall = Hall(players, LEAGUE | {"legs": legs}).play_out()
    met = Counter(tuple(sorted(match.players)) for match in hall.matches())
    assert met == dict.fromkeys(combinations(range(1, players + 1), 2), legs)
    assert list(hall.ranks) == list(range(1, players + 1))


def test_groups_are_snaked_and_fewer_if_the_field_is_small():
    assert Hall(8, LEAGUE | {"groups": 2}).t.stage.groups == ((1, 4, 5, 8), (2, 3, 6, 7))
    assert Hall(5, LEAGUE | {"groups": 4}).t.stage.groups == ((1, 4, 5), (2, 3))


def test_those_level_in_a_group_are_ranked_by_their_own_match_before_scores():
    winners = {(1, 2): 2, (1, 3): 1, (1, 4): 1, (2, 3): 2, (2, 4): 4, (3, 4): 3}

    def scores(match):
        winner = winners[tuple(sorted(match.players))]
        return tuple((30_000 if winner == 1 else 10_000) if p == winner else 9_000 for p in match.players)

    assert list(Hall(4, LEAGUE).play_out(scores).ranks) == [2, 1, 3, 4]


@pytest.mark.parametrize("groups", range(2, 10))
def test_a_runner_up_is_in_the_other_half_from_their_groups_winner(groups):
    rng = Random(groups)
    hall = Hall(3 * groups, LEAGUE | {"groups": groups, "advance": 2}, KNOCKOUT)
    hall.play_out(lambda match: (rng.randrange(20_000), rng.randrange(20_000)))
    slots = bracket_slots(hall.t.stage.seeds)
    halves = {
        (line.group, slots.index(p) < len(slots) / 2) for p, line in hall.table(1).items() if p in slots
    }
    assert len(halves) == 2 * groups
    assert {hall.table(1)[player].rank for player in hall.t.stage.seeds[:groups]} == {1}


def test_swiss_begins_top_half_against_bottom_half_and_then_pairs_like_with_like():
    hall = Hall(9, SWISS)
    assert (hall.pairs, hall.matches(decided_by="bye")[0].winner) == ([(1, 5), (2, 6), (3, 7), (4, 8)], 9)
    hall.play_round()
    points = {player: line.wins for player, line in hall.table().items()}
    assert sorted(abs(points[a] - points[b]) for a, b in hall.pairs) == [0, 0, 0, 1]
    assert hall.matches(round=2, decided_by="bye")[0].winner == 8
    assert max(match.round for match in hall.play_out().matches()) == 4


@pytest.mark.slow
@pytest.mark.parametrize("players", [167, 168, 301])
def test_a_swiss_in_blocks_pairs_everyone_with_no_rematch(players):
    hall = Hall(players, SWISS | {"rounds": 20}).play_out()
    assert len({frozenset(match.players) for match in hall.matches()}) == 20 * -(-players // 2)


def test_a_late_entry_joins_the_next_swiss_round_seeded_last():
    hall = Hall(3, SWISS)
    hall.do(c.Enter((9,)))
    hall.play_round()
    assert hall.match_of(9).round == 2
    assert hall.table()[9].seed == 4


def test_a_qualifying_knockout_stops_when_only_those_who_advance_are_left():
    hall = Hall(16, KNOCKOUT | {"advance": 4}, LEAGUE).play_out()
    assert (len(hall.matches(stage=1)), hall.t.stage.seeds) == (12, (1, 2, 3, 4))
    assert list(hall.ranks.values()) == [1, 2, 3, 4] + [5] * 4 + [9] * 8


@pytest.mark.parametrize(("players", "advance", "matches"), [(3, 3, 0), (5, 6, 0), (6, 6, 0), (7, 6, 4)])
def test_a_qualifying_knockout_is_not_played_if_everyone_advances(players, advance, matches):
    hall = Hall(players, KNOCKOUT | {"advance": advance}, LEAGUE).play_out()
    assert len(hall.matches(stage=1)) == matches
    assert sorted(hall.t.stage.seeds) == list(range(1, min(players, advance) + 1))


def test_the_only_player_left_after_a_stage_is_the_champion():
    hall = Hall(3, LEAGUE | {"advance": 2}, KNOCKOUT)
    hall.withdraw(1)
    hall.withdraw(2)
    assert (hall.t.status, hall.t.champion, len(hall.t.stages), hall.ranks[3]) == ("finished", 3, 1, 1)


@pytest.mark.parametrize(
    ("scoring", "duels", "scores", "winner"),
    [
        ("wins", 3, [WIN, WIN], 1),
        ("wins", 3, [WIN, DRAW, LOSE], None),
        ("wins", 2, [(10, 0), (0, 20)], 2),
        ("wins", 3, [(10, 0), (0, 9_000), (10, 0)], 1),
        ("points", 3, [(10, 0), (0, 9_000), (10, 0)], 2),
        ("points", 3, [WIN, WIN, (None, 0)], 2),
    ],
)
def test_a_match_of_several_duels(scoring, duels, scores, winner):
    hall = Hall(2, LEAGUE | {"duels": duels, "scoring": scoring})
    for result in scores:
        match = hall.finish(hall.match_of(1), result)
    assert (match.status, match.winner, match.is_draw) == ("finished", winner, winner is None)


@pytest.mark.parametrize("stage", [KNOCKOUT, DOUBLE, LEAGUE, SWISS])
def test_a_break_comes_before_each_round_but_the_first(stage):
    hall = Hall(4, stage | {"break_seconds": 60})
    hall.play_round()
    hall.wait(59)
    assert not hall.playing
    hall.wait(1)
    assert hall.playing


def test_two_no_shows_withdraw_a_player_only_if_they_are_in_a_row():
    hall = Hall(6, LEAGUE)
    for turns_up, still_in in [(False, True), (True, True), (False, True), (False, False)]:
        hall.play_round(
            lambda m, turns_up=turns_up: tuple(0 if p != 6 or turns_up else None for p in m.players)
        )
        assert hall.t.is_in(6) == still_in
