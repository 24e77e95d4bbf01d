from collections import Counter
from functools import cache

import pytest

from duels.rules.card import total
from duels.rules.play import Play
from duels.rules.settlement import dealer_must_draw, outcome, returned
from duels.strategy import odds
from duels.strategy.advice import best_action, expected_points
from tests.duels.rules.table import dealt


def test_the_odds_agree_with_published_figures_for_six_decks():
    twelve = odds.values(["TS", "2H"], "2D")
    assert (round(twelve["stand"], 4), round(twelve["hit"], 4)) == (-0.2958, -0.2519)
    assert round(odds.values(["9S", "9H"], "6D")["stand"], 4) == 0.2808


def draws(*seen):
    left = Counter(dict.fromkeys("A23456789", 24) | {"T": 96})
    left.subtract("".join(seen))
    return [(card, count / left.total()) for card, count in left.items()]


@cache
def standing(cards, dealer, others):
    """Card by card through the product's own settlement, with none of the odds' arithmetic."""
    if total(cards) <= 21 and dealer_must_draw(dealer):
        return sum(p * standing(cards, dealer + card, others) for card, p in draws(cards, dealer, others))
    return returned(2, outcome(Play(1, 1, 2, tuple(cards), was_split=True), dealer)) / 2 - 1


def hitting(cards, dealer, others):
    def best(more):
        choices = (standing, hitting) if total(more) < 21 else (standing,)
        return max(choice(more, dealer, others) for choice in choices)

    return sum(p * best("".join(sorted(cards + card))) for card, p in draws(cards, dealer, others))


@pytest.mark.parametrize(
    ("cards", "upcard", "others"), [("T6", "T", "555"), ("T7", "A", ""), ("96", "9", "TTA")]
)
def test_the_odds_are_those_of_drawing_every_card_in_turn(cards, upcard, others):
    doubling = 2 * sum(p * standing(cards + card, upcard, others) for card, p in draws(cards, upcard, others))
    expected = {
        "stand": standing(cards, upcard, others),
        "hit": hitting(cards, upcard, others),
        "double": doubling,
    }
    assert odds.values(cards, upcard, others) == pytest.approx(expected, abs=1e-12)


def test_a_split_is_worth_twice_the_best_play_of_one_half():
    half = sum(p * max(odds.values("8" + card, "T", "8").values()) for card, p in draws("88T"))
    assert odds.split_value("88", "T") == pytest.approx(2 * half)


@pytest.mark.parametrize(
    ("box", "dealer", "best"),
    [
        (["5S", "6H"], "9C", "double"),
        (["5S", "6H"], "TC", "hit"),  # with no hole card, a Blackjack would take the doubled stake
        (["8S", "8H"], "6C", "split"),
        (["8S", "8H"], "TC", "hit"),
        (["AS", "AH"], "TC", "split"),
        (["KS", "KH"], "6C", "stand"),
        (["TS", "9H"], "AC", "decline"),
    ],
)
def test_the_best_action(box, dealer, best):
    assert best_action(dealt(box=box, dealer=[dealer])) == best


def test_only_what_is_affordable_can_be_best():
    assert set(expected_points(dealt(box=["8S", "8H"], dealer=["6C"], points=150))) == {"hit", "stand"}


def test_cards_in_sight_change_the_odds():
    assert odds.values("T6", "T")["hit"] > odds.values("T6", "T")["stand"]
    assert odds.values("T6", "T", "4455")["hit"] < odds.values("T6", "T", "4455")["stand"]
