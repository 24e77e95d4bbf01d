from random import Random

import pytest

from duels import visibility
from duels.rules import commands as c
from duels.rules.game import Move
from duels.services import seeds
from duels.strategy.advice import best_action
from tests.duels.rules.table import ADA, BOB, Table

NAMES = {ADA: "ada", BOB: "bob"}


def play_at_best(table, player, bets):
    table.do(c.Start(player))
    while not (game := table.duel.game_of(player)).end:
        table.do(c.Act(player, Move("deal", bets) if game.phase == "betting" else Move(best_action(game))))


def test_the_review_prices_each_choice_once_the_duel_is_over(ada, bob, anyone, monkeypatch):
    monkeypatch.setattr(seeds.secrets, "token_bytes", bytes)  # the seed of zeros: 2C 9C against an ace
    duel = ada.open(against=bob)
    ada.start(duel)
    ada.act(duel, "deal", bets=[0, 1_000, 0])
    for action in ("insure", "stand", "leave"):
        ada.act(duel, action)
    ada.get(f"/duels/{duel}/review", expect="hidden")
    bob.leave(duel)
    insurance, stand = anyone.get(f"/duels/{duel}/review")["decisions"]
    where = {"player": "ada", "hand": 1, "box": 2, "cards": ["2C", "9C"], "dealer": "AH", "stake": 1_000}
    assert insurance == where | {
        "step": 1,
        "action": "insure",
        "best": "decline",
        "cost": round(500 * 21 / 309),
    }
    assert stand.items() >= (where | {"action": "stand", "best": "hit"}).items()
    assert 500 < stand["cost"] < 620


def test_with_best_play_on_both_sides_the_whole_gap_is_from_bets():
    table = Table((ADA, BOB))
    play_at_best(table, ADA, (100, 0, 0))
    play_at_best(table, BOB, (500, 500, 0))
    review = visibility.show_review(table.duel, NAMES)
    assert {decision.cost for decision in review.decisions} == {0}
    assert review.gap.bets == review.gap.total == abs(table.duel.score_of(ADA) - table.duel.score_of(BOB)) > 0


def test_with_equal_bets_none_of_the_gap_is_from_bets():
    table = Table((ADA, BOB))
    play_at_best(table, ADA, (100, 0, 0))
    table.do(c.Start(BOB))
    while not (game := table.duel.game_of(BOB)).end:
        action = {"betting": "deal", "insurance": "insure", "playing": "hit"}[game.phase]
        table.act(BOB, action, (100, 0, 0) if action == "deal" else None)
    gap = visibility.show_review(table.duel, NAMES).gap
    assert (gap.player, gap.bets, gap.unplayed, gap.card_play > 0) == ("ada", 0, 0, True)


@pytest.mark.slow
def test_the_parts_of_the_gap_add_up_however_the_games_ended():
    for number in range(12):
        rng = Random(number)
        table = Table((ADA, BOB), rng.randbytes(32))
        table.play(ADA, rng)
        table.do(c.Start(BOB))
        table.act(BOB, "deal", (2_500, 10, 0))
        table.wait(900)
        gap = visibility.show_review(table.duel, NAMES).gap
        assert gap.bets + gap.card_play + gap.unplayed == abs(
            table.duel.score_of(ADA) - table.duel.score_of(BOB)
        )


def test_without_two_scores_there_is_no_gap():
    table = Table((ADA, BOB))
    table.play(ADA, Random(1))
    table.wait(86_400)
    assert visibility.show_review(table.duel, NAMES).gap is None
