"""A player who comes back to a Swiss, and is then withdrawn for no-shows of which one is undone."""

from tests.tournaments.rules.hall import SWISS, WIN, Hall
from tournaments.rules import commands as c


def miss(hall, player):
    """The player's match, with the rest of its round played too."""
    missed = hall.match_of(player)
    no_show = tuple(None if seated == player else 10_000 for seated in missed.players)
    hall.play_round(lambda match: no_show if match == missed else WIN)
    return missed


def test_reinstating_replays_no_match_forfeited_by_an_earlier_withdrawal():
    hall = Hall(16, SWISS | {"rounds": 6})
    forfeited = hall.match_of(1)
    hall.withdraw(1)
    hall.do(c.Enter((1,)))
    hall.play_round()
    miss(hall, 1)
    hall.void(miss(hall, 1).open_duel)
    assert hall.t.is_in(1)
    assert hall.t.matches[forfeited.key].winner == 9


def test_no_shows_from_before_a_return_do_not_stand_in_the_way_of_reinstating():
    hall = Hall(16, SWISS | {"rounds": 8})
    miss(hall, 1)
    miss(hall, 1)
    hall.do(c.Enter((1,)))
    hall.play_round()  # paired while they were out
    hall.play_round()
    miss(hall, 1)
    last = miss(hall, 1)
    assert not hall.t.is_in(1)
    hall.void(last.open_duel)
    assert hall.t.is_in(1)
