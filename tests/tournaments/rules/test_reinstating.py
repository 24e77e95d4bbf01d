"""An operator puts back a player who was withdrawn or disqualified."""

from random import Random

import pytest

from tests.helpers import refused
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, LOSE, NOTE, SWISS, WIN, Hall
from tests.tournaments.rules.test_returning import miss
from tournaments.rules import commands as c


def test_a_player_withdrawn_from_a_knockout_gets_their_match_back():
    hall = Hall(4, KNOCKOUT)
    hall.withdraw(1)
    hall.win(2)
    assert hall.pairs == [(4, 2)]
    hall.reinstate(1)
    assert hall.pairs == [(1, 4)]
    assert hall.play_out().t.champion == 1


def test_later_play_stops_it_unless_it_cascades():
    hall = Hall(4, KNOCKOUT)
    hall.withdraw(1)
    final = hall.play_out().matches(round=2)[0]
    with refused("play_has_begun", final.key):
        hall.reinstate(1)
    hall.reinstate(1, cascade=True)
    assert (hall.t.status, hall.pairs) == ("running", [(1, 4)])


def test_a_player_withdrawn_from_a_round_robin_plays_all_that_they_forfeited():
    hall = Hall(4, LEAGUE)
    hall.play_round()
    hall.withdraw(1)
    hall.play_out().reinstate(1)
    assert hall.play_out().ranks == {1: 1, 2: 2, 3: 3, 4: 4}
    assert not hall.matches(decided_by="forfeit")


def test_a_group_winner_who_had_no_match_left_takes_their_place_in_the_knockout():
    hall = Hall(4, LEAGUE | {"advance": 2}, KNOCKOUT)
    for _ in range(2):
        hall.play_round()
    hall.win(1)
    hall.withdraw(1)
    hall.play_round()
    assert hall.pairs == [(2, 3)]
    hall.reinstate(1)
    assert ([set(pair) for pair in hall.pairs], list(hall.table())) == ([{1, 2}], [1, 2, 3, 4])


def test_a_no_show_stays_lost():
    hall = Hall(4, LEAGUE)
    missed = [miss(hall, 1).key, miss(hall, 1).key]
    hall.reinstate(1)
    assert [match.key for match in hall.play_out().matches(decided_by="forfeit")] == missed


def test_it_undoes_a_disqualification_after_the_final():
    hall = Hall(8, LEAGUE | {"advance": 4}, KNOCKOUT).play_out()
    before = hall.t.copy()
    for player in (1, 6):
        hall.disqualify(player)
    for player in (1, 6):
        hall.reinstate(player)
    assert (hall.t.stages, hall.t.champion) == (before.stages, 1)
    assert hall.ranks == {1: 1, 2: 2, 3: 3, 4: 3, 5: 5, 6: 6, 7: 7, 8: 8}


def test_before_the_start_it_needs_room_and_afterwards_a_place():
    hall = Hall(3, SWISS, start=False, max_players=3)
    hall.withdraw(1)
    hall.reinstate(1)
    assert (hall.t.field, hall.reinstate(1)) == ([1, 2, 3], [])
    hall.withdraw(1)
    hall.do(c.Enter((4,)))
    with refused("tournament_full"):
        hall.reinstate(1)
    with refused("invalid_request", "never entered"):
        hall.reinstate(9)
    hall.do(c.Start((2, 3, 4)))
    with refused("wrong_status", "before the start"):
        hall.reinstate(1)
    hall.withdraw(2)
    hall.do(c.Cancel(NOTE))
    with refused("wrong_status", "cancelled"):
        hall.reinstate(2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(120))
def test_a_mistaken_withdrawal_that_is_undone_changes_no_place(seed):
    rng = Random(seed)
    stages = rng.choice(
        [
            [KNOCKOUT | {"third_place": True}],
            [DOUBLE],
            [LEAGUE],
            [LEAGUE | {"groups": 2, "advance": 2}, DOUBLE],
        ]
    )
    players = rng.randint(4, 9)
    hall, undisturbed = Hall(players, *stages), Hall(players, *stages)

    def scores(match):
        """The same two always end alike, and each has a score of their own, so seeds part nobody."""
        winner = Random(f"{seed} {sorted(match.players)}").choice(sorted(match.players))
        base = WIN if match.players[0] == winner else LOSE
        return tuple(score + player for score, player in zip(base, match.players, strict=True))

    for _ in range(rng.randint(0, 4)):
        hall.play_round(scores)
    player = rng.randint(1, players)
    hall.disqualify(player) if hall.t.status == "finished" or seed % 2 else hall.withdraw(player)
    for _ in range(rng.randint(0, 8)):
        hall.play_round(scores)
    hall.reinstate(player, cascade=True)
    assert hall.play_out(scores).ranks == undisturbed.play_out(scores).ranks
    assert not hall.matches(decided_by="forfeit")
