from duels.rules.legality import legal
from duels.rules.settings import Rules
from tests.duels.rules.table import FixedDeal, Solo, dealt


def test_a_pair_may_do_anything():
    assert legal(dealt(box=["8S", "8H"], dealer=["9C"])) == ["hit", "stand", "double", "split", "leave"]


def test_double_and_split_need_the_points():
    assert legal(dealt(box=["8S", "8H"], dealer=["9C"], bet=100, points=195)) == ["hit", "stand", "leave"]
    assert "split" in legal(dealt(box=["8S", "8H"], dealer=["9C"], bet=100, points=200))


def test_a_blackjack_is_offered_insurance_too():
    assert legal(dealt(box=["AS", "KH"], dealer=["AC"])) == ["insure", "decline", "leave"]


def test_five_points_left_is_broke():
    solo = Solo(FixedDeal([[["TC", "9D"], ["TS", "8H"]]]), Rules(starting_points=15))
    solo.act("deal", [10, 0, 0])
    solo.act("stand")
    assert (solo.game.end, solo.game.score, legal(solo.game)) == ("broke", 5 - 4_000, [])
