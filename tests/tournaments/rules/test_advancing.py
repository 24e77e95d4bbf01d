"""Who goes on to the next stage, and where a knockout puts them."""

from itertools import combinations, permutations, product
from random import Random

import pytest

from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS, Hall, without
from tournaments.rules.group_mates import kept_apart
from tournaments.rules.seeding import bracket_slots, knockout_rounds

# Who goes on


def test_a_bye_alone_takes_nobody_past_someone_who_played():
    hall = Hall(5, SWISS | {"rounds": 1, "advance": 3}, KNOCKOUT).play_out()
    assert hall.t.stage.seeds == (1, 2, 3)
    assert [(line.player, line.halves) for line in hall.table().values()][2:4] == [(3, 0), (5, 2)]


def test_someone_who_played_no_game_takes_a_place_that_is_left_over():
    assert Hall(3, SWISS | {"rounds": 1, "advance": 3}, KNOCKOUT).play_out().t.stage.seeds == (1, 2, 3)


def test_a_win_by_ruling_counts_as_play():
    hall = Hall(4, SWISS | {"rounds": 1, "advance": 2}, KNOCKOUT)
    hall.rule(hall.match_of(4), 4)
    assert hall.play_out().t.stage.seeds == (1, 4)


def test_a_knockouts_bye_takes_a_player_on_but_does_not_put_a_no_show_before_those_who_played():
    assert set(Hall(6, KNOCKOUT | {"advance": 4}, LEAGUE).play_out().t.stage.seeds) == {1, 2, 3, 4}
    hall = Hall(5, KNOCKOUT | {"advance": 4, "third_place": True}, LEAGUE).play_out(without(1))
    assert set(hall.t.stage.seeds) == {2, 3, 4, 5}


@pytest.mark.parametrize("stage", [SWISS | {"rounds": 1}, SWISS | {"rounds": 2}, LEAGUE | {"groups": 3}])
def test_nobody_who_played_no_game_advances_ahead_of_someone_who_did(stage):
    for players in range(4, 24):
        rng = Random(players)
        hall = Hall(players, stage | {"advance": rng.randint(2, players - 1)}, KNOCKOUT)
        hall.play_out(without(*rng.sample(range(1, players + 1), players // 3)))
        seeds = hall.t.stage.seeds
        for on, off in permutations(hall.table().values(), 2):
            if on.player in seeds and off.player not in seeds and on.group == off.group:
                assert on.scores or not off.scores or not hall.t.is_in(off.player)


# Keeping group-mates apart


def meeting_rounds(seeds, groups):
    """For each two group-mates, by their places, the round in which they would meet."""
    slots = {player: slot for slot, player in enumerate(bracket_slots(seeds))}
    return [
        (len(group), worse, (slots[group[better]] ^ slots[group[worse]]).bit_length())
        for group in groups
        for better, worse in combinations(range(len(group)), 2)
    ]


def check_apart(seeds, groups):
    """The best two are in different halves, the best four in different quarters, and so on."""
    rounds = knockout_rounds(len(seeds))
    assert all(round > rounds - worse.bit_length() for _, worse, round in meeting_rounds(seeds, groups))
    check_seeded_by_place(seeds, groups)


def check_seeded_by_place(seeds, groups):
    places = {player: place for group in groups for place, player in enumerate(group)}
    assert (sorted(seeds), [places[player] for player in seeds]) == (sorted(places), sorted(places.values()))


def qualifiers(sizes, rng):
    """Groups of these sizes, and their players by place and then at random."""
    groups = [[100 * number + place for place in range(size)] for number, size in enumerate(sizes, start=1)]
    return sorted((p for group in groups for p in group), key=lambda p: (p % 100, rng.random())), groups


@pytest.mark.parametrize("knockout", [KNOCKOUT, DOUBLE])
def test_two_groups_of_four_that_all_advance_meet_each_other_first(knockout):
    hall = Hall(8, LEAGUE | {"groups": 2, "advance": 4}, knockout).play_out()
    first_round = hall.matches(stage=2, bracket="winners", round=1)
    assert [match.players for match in first_round] == [(1, 7), (3, 5), (2, 8), (4, 6)]


@pytest.mark.parametrize(("players", "groups", "advance"), [(7, 2, 4), (12, 3, 3), (14, 4, 4), (20, 5, 3)])
def test_a_tournament_keeps_its_group_mates_apart(players, groups, advance):
    rng = Random(players)
    hall = Hall(players, LEAGUE | {"groups": groups, "advance": advance}, KNOCKOUT)
    hall.play_out(lambda match: (rng.randrange(20_000), rng.randrange(20_000)))
    tables = [[p for p, line in hall.table().items() if line.group == n + 1] for n in range(groups)]
    check_apart(hall.t.stage.seeds, [table[:advance] for table in tables])


@pytest.mark.parametrize("count", [*range(2, 14), 16, 24, 40])
def test_equal_groups_are_as_far_apart_as_can_be_and_their_winners_keep_their_seeds(count):
    rng = Random(count)
    for advance in [*range(1, 10), *([16, 32] if count < 5 else [])]:
        by_merit, groups = qualifiers([advance] * count, rng)
        seeds = kept_apart(by_merit, groups)
        check_apart(seeds, groups)
        assert seeds[:count] == by_merit[:count]


@pytest.mark.parametrize("count", range(2, 10))
def test_so_are_groups_that_differ_by_one(count):
    rng = Random(count)
    for advance, short in product(range(2, 8), range(1, count)):
        by_merit, groups = qualifiers([advance - 1] * short + [advance] * (count - short), rng)
        check_apart(kept_apart(by_merit, groups), groups)


def test_nobody_is_moved_where_there_is_no_need():
    by_merit = [1, 2, 3, 4, 11, 12, 13, 14]
    groups = [[1, 12], [2, 14], [3, 11], [4, 13]]
    assert kept_apart(by_merit, groups) == by_merit


@pytest.mark.parametrize(
    "sizes", [(4, 1), (4, 2), (5, 3), (3, 1, 1), (3, 3, 1), (4, 2, 2), (4, 4, 1), (4, 3, 2)]
)
def test_groups_thinned_by_withdrawals_meet_as_late_as_any_seeding_by_place_allows(sizes):
    def first_meeting(seeds):
        return min(round for *_, round in meeting_rounds(seeds, groups))

    for seed in range(4):
        by_merit, groups = qualifiers(sizes, Random(seed))
        places = [permutations(p for p in by_merit if p % 100 == place) for place in range(max(sizes))]
        latest = max(first_meeting(sum(each, ())) for each in product(*places))
        seeds = kept_apart(by_merit, groups)
        check_seeded_by_place(seeds, groups)
        assert first_meeting(seeds) == latest
