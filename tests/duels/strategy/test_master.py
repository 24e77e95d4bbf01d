"""`house~master`, the game of bets that it solves, and the chances that a review gives."""

from functools import partial
from random import Random

import numpy as np
import pytest

from benchmarks import equilibrium, replies
from benchmarks.bot import played
from benchmarks.master import by_plan
from duels.rules import commands as c
from duels.rules.game import Move
from duels.rules.settings import Rules
from duels.rules.shoe import SeededDeal
from duels.strategy import bot, boxes, chances, master
from duels.strategy.advice import best_action
from duels.strategy.betting import RULES, Deals, as_kinds
from duels.strategy.equilibrium import solution
from tests.duels.rules.table import ADA, BOB, Table


def deal(number):
    return SeededDeal(Random(number).randbytes(32), "")


def game_of_the_master(number, rules=RULES, luck=None):
    luck = Random(-number).random() if luck is None else luck
    return played(deal(number), partial(master.choose, rules=rules, luck=luck, sees_other_plays=False), rules)


def stakes(game):
    return [sum(move.bets) for move in game.moves if move.bets]


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(hands=1),
        Rules(hands=3, starting_points=10),
        Rules(starting_points=35),
        Rules(max_bet=10),
        Rules(starting_points=1_000, max_bet=1_000_000),
        Rules(hands=12, starting_points=10_000_000, max_bet=100),
    ],
)
def test_it_plays_legally_to_the_end_under_any_rules(rules):
    assert {game_of_the_master(number, rules).end for number in range(40)} <= {"completed", "broke"}


@pytest.mark.slow
def test_under_other_rules_it_waits_for_the_last_five_hands_and_scales_its_bets():
    rules = Rules(hands=8, starting_points=100_000, max_bet=25_000)
    games = [stakes(game_of_the_master(number, rules)) for number in range(30)]
    assert {stake for game in games for stake in game[:3]} == {10}
    assert sum(max(game) > 20_000 for game in games) > 15


def test_its_bets_follow_from_its_luck_and_differ_with_it():
    assert game_of_the_master(1, luck=0.3) == game_of_the_master(1, luck=0.3)
    assert len({game_of_the_master(1, luck=n / 20).score for n in range(21)}) > 18


@pytest.mark.slow
def test_the_game_of_bets_gives_the_real_rules_points():
    """Exactly, unless a player can afford only some of their doubles and splits."""
    plan, same = solution().reply, 0
    for number in range(100):
        results = as_kinds([boxes.results(deal(number), hand) for hand in range(1, 6)])
        deals = Deals(results, np.arange(5)[:, None])
        same += played(deal(number), partial(by_plan, plan)).score == plan.scores(deals, deals.start())[0]
    assert same >= 80


@pytest.mark.slow
def test_the_solvers_shortcut_settles_as_the_game_does():
    kinds, counts = replies.dealt_hands("test", 200)
    deals = replies.dealer_of(kinds, counts, rng := np.random.default_rng(0))(2_000)
    trials = replies.Trials(replies.bets_by(500), 500, kinds, blur=1)
    points, chosen = (
        rng.integers(-1_000, 20_000, 2_000).astype(np.float32),
        rng.integers(trials.choices, size=2_000),
    )
    agree = np.isclose(
        trials.after(deals, 0, points, chosen), deals.after(0, points, trials.bets[:, chosen]), atol=1
    )
    assert agree[points >= 7_500].all()
    assert agree.mean() > 0.95


def test_the_saved_reply_barely_beats_the_saved_mix():
    found, rng = solution(), np.random.default_rng(5)
    deals = found.deals(100_000, rng)
    assert 0.5 < np.mean(found.reply.scores(deals, deals.start()) > found.mix.course(deals, rng)[-1]) < 0.55


@pytest.mark.slow
def test_a_search_crushes_a_fixed_bettor_and_solving_leaves_it_less():
    (kinds, counts), rng = replies.dealt_hands("test", 200), np.random.default_rng(5)
    mix = equilibrium.solve(kinds, counts, 25, 2_000, rng)
    timid = mix._replace(table=np.zeros_like(mix.table))
    shares = [replies.search(each, kinds, counts, 10_000, seed=0, opening=0)[0] for each in (timid, mix)]
    assert shares[0] > 0.8 > 0.65 > shares[1]


@pytest.mark.slow
def test_the_target_that_beats_the_house_does_not_beat_the_master():
    def aiming(game):
        if game.phase == "betting":
            return Move("deal", bot.bets_for(11_100 - game.points, game.points, RULES))
        return Move(best_action(game, sees_other_plays=False))

    assert sum(played(deal(n), aiming).score > game_of_the_master(n).score for n in range(400)) < 0.58 * 400


def reviewed(bets, rules=RULES):
    table = Table((ADA, BOB), rules=rules)
    table.do(c.Start(ADA))
    while not (game := table.duel.game_of(ADA)).end:
        table.do(c.Act(ADA, Move("deal", bets) if game.phase == "betting" else Move(best_action(game))))
    table.do(c.Start(BOB))
    table.do(c.Act(BOB, Move("leave")))
    return chances.of_bets(table.duel)


def test_each_bet_gets_a_chance_which_follows_the_points_and_the_risk():
    timid, none = reviewed((0, 10, 0))
    assert ([bet.hand for bet in timid], none) == ([1, 2, 3, 4, 5], [])
    assert 0.5 < timid[0].before < 0.57
    assert all(0 <= bet.after <= bet.before <= 1 for bet in timid)
    ahead = reviewed((2_500, 0, 0))[0][1]
    assert (ahead.points, ahead.before > timid[1].before + 0.15) == (12_500, True)
    assert ahead.before - ahead.after > 0.02  # it risks the whole lead
    assert sum(ahead.best) < 2_500
    assert reviewed((10, 0, 0))[0][0].after == timid[0].after  # an empty box is passed over


def test_no_bet_is_judged_under_other_rules_but_the_clocks_do_not_matter():
    assert reviewed((10, 0, 0), Rules(hands=3)) == [[], []]
    assert reviewed((10, 0, 0), Rules(start_seconds=600))[0]
