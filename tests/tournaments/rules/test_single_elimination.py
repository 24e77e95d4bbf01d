import pytest

from tests.tournaments.rules.hall import BOTH_ABSENT, DRAW, KNOCKOUT, Hall


def test_standard_seeding_of_eight():
    assert Hall(8, KNOCKOUT).pairs == [(1, 8), (4, 5), (2, 7), (3, 6)]


def test_byes_go_to_the_best_seeds_and_a_match_opens_once_both_players_are_known():
    hall = Hall(5, KNOCKOUT)
    assert [match.winner for match in hall.matches(decided_by="bye")] == [1, 2, 3]
    assert hall.pairs == [(4, 5), (2, 3)]


@pytest.mark.slow
@pytest.mark.parametrize("players", [*range(2, 20), 100, 4_095, 4_096])
def test_any_field_needs_one_match_less_than_it_has_players(players):
    hall = Hall(players, KNOCKOUT).play_out()
    assert (hall.t.champion, len(hall.matches(decided_by="play"))) == (1, players - 1)


def test_those_out_in_the_same_round_share_a_rank():
    assert list(Hall(8, KNOCKOUT).play_out().ranks.values()) == [1, 2, 3, 3, 5, 5, 5, 5]


def test_a_third_place_match_separates_third_from_fourth():
    hall = Hall(8, KNOCKOUT | {"third_place": True}).play_out()
    assert hall.ranks == {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 5, 7: 5, 8: 5}


def test_a_no_show_forfeits():
    hall = Hall(2, KNOCKOUT)
    match = hall.finish(hall.match_of(1), (None, -3_000))
    assert (match.winner, match.decided_by, hall.t.champion) == (2, "forfeit", 2)


def test_a_final_with_nobody_to_win_it_leaves_no_champion():
    assert Hall(4, KNOCKOUT).play_out(lambda match: BOTH_ABSENT).t.champion is None


def test_the_first_extra_duel_that_is_won_decides():
    hall = Hall(2, KNOCKOUT)
    hall.finish(hall.match_of(1), DRAW)
    hall.finish(hall.match_of(1), DRAW)
    assert (hall.win(2).decided_by, hall.t.champion) == ("play", 2)


def test_those_still_in_share_first_place():
    hall = Hall(4, KNOCKOUT)
    hall.win(4)
    assert hall.ranks == {4: 1, 2: 1, 3: 1, 1: 4}
