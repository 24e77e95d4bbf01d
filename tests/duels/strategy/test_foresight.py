import math
from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest

from duels.rules.card import RANKS, is_two_card_21, total
from duels.rules.settings import Rules
from duels.rules.shoe import SeededDeal
from duels.strategy import dealer_odds, foresight
from duels.strategy.dealer_odds import cards_of, plus
from duels.strategy.foresight import WIN_CHANCE, Box
from tests.duels.rules.table import RULES, FixedDeal, Solo
from tests.duels.strategy import bettors

CHANCES = {True: WIN_CHANCE, False: 1 - WIN_CHANCE}


def stood_on(upcard, shoe):
    """The chance of each set of cards with which the fixed strategy ends."""
    ended, drawing = Counter(), {(0,) * 10: 1.0}
    while drawing:
        before, drawing = drawing, Counter()
        for (held, chance), value in product(before.items(), range(10)):
            more = plus(held, value)
            goes_on = sum(more) < 2 or foresight.must_hit(cards_of(more), RANKS[upcard])
            (drawing if goes_on else ended)[more] += (
                chance * (shoe[value] - held[value]) / (sum(shoe) - sum(held))
            )
    return ended


def exact_chance():
    full, won = np.array([24] * 9 + [96]), 0
    for upcard in range(10):
        shoe = full - plus((0,) * 10, upcard)
        ended = stood_on(upcard, shoe)
        dealers = dealer_odds.endings(upcard, shoe - np.array(list(ended)))
        for (held, chance), dealer in zip(ended.items(), dealers, strict=True):
            won += full[upcard] / 312 * chance * chance_of_beating(dealer, cards_of(held))
    return won


def chance_of_beating(dealer, cards):
    if total(cards) > 21:
        return 0
    if is_two_card_21(cards):
        return 1 - dealer[dealer_odds.BLACKJACK]
    lower = [index for index, theirs in enumerate(dealer_odds.TOTALS) if theirs < total(cards)]
    return dealer[dealer_odds.BUST] + dealer[lower].sum()


def is_flagged(games):
    return foresight.telling_run([foresight.weigh(game) for game in games]) is not None


def test_the_chance_of_a_win_is_exact():
    assert exact_chance() == pytest.approx(WIN_CHANCE, abs=1e-11)


def test_real_deals_agree_with_it():
    deals = [SeededDeal(Random(seed).randbytes(32), "") for seed in range(6_000)]
    for lane in (1, 3, 5):
        won = sum(foresight.wins(deal, 1, lane) for deal in deals)
        assert won / len(deals) == pytest.approx(WIN_CHANCE, abs=0.02)


@pytest.mark.parametrize("shares", [[0.004], [0.1], [1], [1, 1, 1], [0.004, 1], [0.02, 0.4, 0.1]])
def test_every_wager_is_fair_whether_boxes_end_alike_or_apart(shares):
    alike = {(result,) * len(shares): chance for result, chance in CHANCES.items()}
    apart = {ends: math.prod(map(CHANCES.get, ends)) for ends in product(CHANCES, repeat=len(shares))}
    for chances in (alike, apart):
        mean = sum(
            p * np.exp(foresight.weigh([tuple(map(Box, shares, ends))])) for ends, p in chances.items()
        )
        assert mean == pytest.approx(1)


@pytest.mark.parametrize("action", ["stand", "hit", "double", "leave", None])
def test_a_hand_is_scored_from_its_cards_whatever_the_player_does(action):
    solo = Solo(deal := FixedDeal([[["TS", "8S"], ["TH", "9H", "5C"]]]))
    solo.act("deal", [0, 0, 250])
    solo.act(action) if action else solo.time_out()
    assert foresight.hands_of(solo.game, RULES, deal) == ((Box(0.1, True),),)


def test_a_bet_is_measured_by_the_largest_that_could_be_made():
    rules = Rules(starting_points=100)
    solo = Solo(deal := FixedDeal([[["TS", "8S"], ["TH", "7H"], [], ["TD", "9D"]]]), rules)
    solo.act("deal", [10, 0, 50])
    assert foresight.hands_of(solo.game, rules, deal) == ((Box(0.1, False), Box(0.5, True)),)


@pytest.mark.slow
@pytest.mark.parametrize("name", bettors.TOLD)
def test_players_who_are_told_the_cards_are_flagged_within_20_duels(name):
    runs = [[bettors.cheating_game(name, (run, duel)) for duel in range(20)] for run in range(5)]
    assert all(map(is_flagged, runs))


@pytest.mark.slow
@pytest.mark.parametrize("name", bettors.HONEST)
def test_an_honest_player_is_not(name):
    assert not is_flagged(bettors.honest_game(name, duel) for duel in range(100))


@pytest.mark.slow
def test_an_honest_past_is_no_cover():
    past = [bettors.honest_game("random chips, random play", duel) for duel in range(300)]
    cheating = [bettors.cheating_game("the maximum on each winning hand", duel) for duel in range(20)]
    run = foresight.telling_run([foresight.weigh(game) for game in past + cheating])
    assert run.games.start > 290


def test_no_games_are_no_evidence():
    assert not is_flagged([])
