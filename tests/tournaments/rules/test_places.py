"""The places that a tournament ends with. test_properties.py checks them under random play."""

from functools import reduce

import pytest
from msgspec.structs import replace

from tests.tournaments.rules.hall import BOTH_ABSENT, DOUBLE, KNOCKOUT, LEAGUE, SWISS, Hall
from tournaments.rules import events as e
from tournaments.rules import standings
from tournaments.rules.tournament import evolve


def table_ranks(hall, stage=1):
    return {player: line.rank for player, line in hall.table(stage).items()}


def leader_withdrawn(*stages):
    hall = Hall(4, *stages)
    for _ in range(2):
        hall.play_round()
    hall.win(1)
    hall.withdraw(1)
    return hall


def test_a_leader_who_withdraws_is_second_to_the_champion_everywhere():
    hall = leader_withdrawn(LEAGUE).play_out()
    assert (hall.t.champion, hall.table()[1].wins) == (2, 3)
    assert table_ranks(hall) == hall.ranks == {2: 1, 1: 2, 3: 3, 4: 4}


def test_those_who_go_on_are_above_a_leader_who_withdrew():
    hall = leader_withdrawn(LEAGUE | {"advance": 2}, KNOCKOUT).play_out()
    assert table_ranks(hall) == hall.ranks == {2: 1, 3: 2, 1: 3, 4: 4}


@pytest.mark.parametrize("stage", [KNOCKOUT, DOUBLE, LEAGUE, SWISS, SWISS | {"rounds": 1}], ids=str)
def test_four_no_shows_share_last_place(stage):
    hall = Hall(4, stage).play_out(lambda match: BOTH_ABSENT)
    assert hall.t.champion is None
    assert table_ranks(hall) == hall.ranks == dict.fromkeys([1, 2, 3, 4], 4)


def test_two_finalists_who_both_stay_away_share_second_place():
    hall = Hall(4, KNOCKOUT)
    hall.play_round()
    assert hall.play_out(lambda match: BOTH_ABSENT).ranks == {1: 2, 2: 2, 3: 3, 4: 3}


@pytest.mark.parametrize(
    ("stages", "cheats", "champion", "ranks"),
    [
        ([KNOCKOUT], [1], 2, {2: 1, 3: 2, 4: 2, 5: 4, 6: 4, 1: 6}),
        ([KNOCKOUT], [3], 1, {1: 1, 2: 2, 4: 3, 5: 4, 6: 4, 3: 6}),
        ([KNOCKOUT], [1, 2], None, {3: 2, 4: 2, 5: 3, 6: 3, 1: 6, 2: 6}),
        ([KNOCKOUT | {"third_place": True}], [1, 2], 3, {3: 1, 4: 2, 5: 3, 6: 3, 1: 6, 2: 6}),
        ([DOUBLE], [1], 2, {2: 1, 3: 2, 4: 3, 5: 4, 6: 4, 1: 6}),
        ([LEAGUE], [1], 2, {2: 1, 3: 2, 4: 3, 5: 4, 6: 5, 1: 6}),
        ([LEAGUE | {"advance": 2}, KNOCKOUT], [1, 4], 2, {2: 1, 3: 2, 5: 3, 6: 4, 1: 6, 4: 6}),
        ([LEAGUE | {"advance": 2}, KNOCKOUT], [1, 2], 3, {3: 1, 4: 2, 5: 3, 6: 4, 1: 6, 2: 6}),
    ],
)
def test_a_cheat_found_after_the_final_is_last_and_the_others_move_up(stages, cheats, champion, ranks):
    hall = Hall(6, *stages).play_out()
    matches = hall.matches()
    for cheat in cheats:
        hall.disqualify(cheat)
    assert (hall.t.status, hall.t.champion, hall.ranks) == ("finished", champion, ranks)
    assert hall.matches() == matches


def test_the_title_passes_down_too_if_the_third_place_match_is_still_to_end():
    hall = Hall(4, KNOCKOUT | {"third_place": True})
    hall.play_round()
    hall.win(1)
    hall.disqualify(1)
    assert (hall.play_out().t.champion, hall.ranks) == (2, {2: 1, 3: 2, 4: 3, 1: 4})


def test_the_places_of_an_older_ledger_stand():
    hall = leader_withdrawn(LEAGUE).play_out()
    *history, closed, _ = hall.events
    by_points = tuple(replace(x, rank=x.player) for x in sorted(closed.table, key=lambda x: x.player))
    t = reduce(evolve, [*history, e.StageClosed(1, by_points), e.TournamentFinished(2)], None)
    assert [(line.player, line.rank) for line in standings.table(t, t.stage)][:2] == [(1, 1), (2, 2)]
    assert [(line.player, line.rank) for _, line in standings.overall(t)][:2] == [(2, 1), (1, 2)]
