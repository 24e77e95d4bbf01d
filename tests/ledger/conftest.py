import pytest

from tests.tournaments.evening import Evening


@pytest.fixture
def duel(ada, bob):
    """One that is over."""
    duel = ada.open(against=bob)
    ada.play(duel)
    bob.leave(duel)
    return duel


@pytest.fixture
def cup(olga):
    """A knockout of four, with one semi-final recorded and the other open."""
    cup = Evening(olga, 4)
    cup.win("p1")
    return cup
