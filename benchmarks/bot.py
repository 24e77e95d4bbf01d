"""The house bot against simple bettors, the house edge under best play, and the speed of a review."""

import argparse
import math
import os
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import partial, reduce
from itertools import product
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.harness import Report, new_site, sized, timed
from duels.rules import dealer
from duels.rules.game import Game, Move, evolve
from duels.rules.settings import CHIPS, Rules
from duels.rules.shoe import SeededDeal
from duels.rules.span import seconds_from
from duels.strategy import advice, bot, odds
from tests.duels.rules.table import NOON, RULES, random_move

PUBLISHED_EDGE, PUBLISHED_ERROR = 0.385, 0.010
TEN_VALUES = "A23456789T"
FIRST_CARDS = sized(TEN_VALUES, tiny="AT")  # those whose every deal is worked out
REVIEWS, WARM_UP_REVIEWS = sized((60, 20), tiny=(2, 1))


def affordable(bets, points):
    placed = []
    for bet in bets:
        placed.append(min(bet, (points - sum(placed)) // 10 * 10))
    return tuple(placed)


def random_chips(game, rng):
    boxes = rng.randint(1, 3)
    return [rng.choice(CHIPS) if box < boxes else 0 for box in range(3)]


OPPONENTS = {  # name: (bets, the share of decided duels that the bot must win)
    "always the minimum": (lambda game, rng: [10, 0, 0], 70),
    "the maximum on three boxes": (lambda game, rng: [2_500] * 3, 58),
    "the maximum on one box": (lambda game, rng: [2_500, 0, 0], 50),
    "random chips": (random_chips, 50),
    "a fixed target of 11,100": (
        lambda game, rng: bot.bets_for(11_100 - game.points, game.points, RULES),
        None,
    ),
}


def played(deal, choose, rules=RULES):
    game = Game(1, seconds_from(NOON, 900), rules.starting_points)
    while not game.end:
        game = reduce(evolve, dealer.decide(game, choose(game), NOON, rules, deal), game)
    return game


def with_best_play(bets, rng, game):
    if game.phase == "betting":
        return Move("deal", affordable(bets(game, rng), game.points))
    return Move(advice.best_action(game, sees_other_plays=False))


def duel(number):
    """How the bot's score compares with each opponent's, on one deal."""
    rng = Random(number)
    deal = SeededDeal(rng.randbytes(32), "")
    ours = played(deal, partial(bot.choose, rules=RULES, luck=rng.random(), sees_other_plays=False)).score
    return [ours - played(deal, partial(with_best_play, bets, rng)).score for bets, _ in OPPONENTS.values()]


def fifty_hands(number):
    """Stakes won on one box, and Blackjacks dealt."""
    rules = Rules(hands=50)
    deal = SeededDeal(Random(f"edge {number}").randbytes(32), "")
    game = played(deal, partial(with_best_play, lambda game, rng: [10, 0, 0], None), rules)
    return (game.score - rules.starting_points) / 10, sum(hand.plays[0].is_blackjack for hand in game.hands)


def exact_edge():
    """Every first two cards against every upcard. Unlike tens make 20 and like ones are never split."""
    edge = 0
    for first, second, up in product(FIRST_CARDS, repeat=3):
        left, chance = dict.fromkeys(TEN_VALUES, 24) | {"T": 96}, 1
        for card in (first, second, up):
            chance *= left[card] / sum(left.values())
            left[card] -= 1
        if {first, second} == {"A", "T"}:
            worth = 1.5 * (1 - left.get({"A": "T", "T": "A"}.get(up), 0) / 309)
        else:
            split = [odds.split_value([first, second], up)] if first == second else []
            worth = max(*odds.values([first, second], up).values(), *split)
        edge -= chance * worth
    return edge


def split_error():
    """The most that a split gains, in stakes, if each half is played knowing the other's second card."""

    def gain(card, up):
        left = {other: (96 if other == "T" else 24) - [card, card, up].count(other) for other in TEN_VALUES}
        knowing = sum(
            count / 309 * odds.split_value([card, card], up, [other]) for other, count in left.items()
        )
        return knowing - odds.split_value([card, card], up)

    return max(gain(card, up) for card, up in product(FIRST_CARDS, repeat=2))


def review_times():
    """Each a first look at a new duel of random bets and choices, over HTTP."""
    with new_site() as site:
        from duels import selectors
        from duels.players import accounts
        from duels.services import games, tables

        players, rng, times = accounts.create_players(usernames=["ada", "bob"]), Random(1), []
        site.serve()
        for _ in range(WARM_UP_REVIEWS + REVIEWS):
            duel_id = tables.open_table(player=players[0]).id
            tables.join(duel_id=duel_id, player=players[1])
            for player in players:
                games.start(duel_id=duel_id, player=player)
                while not (game := selectors.state(duel_id).game_of(player.pk)).end:
                    games.act(duel_id=duel_id, player=player, move=random_move(game, rng))
            url = f"{site.url}/api/v1/duels/{duel_id}/review"
            times.append(timed(lambda url=url: site.http.get(url).raise_for_status())[0] * 1_000)
    return times[WARM_UP_REVIEWS:]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=sized(20_000, tiny=20))
    parser.add_argument("--hands", type=int, default=sized(1_000_000, tiny=200))
    options, report = parser.parse_args(), Report()
    times = review_times()
    report.figure("Review, median", statistics.median(times), "ms", at_most=200)
    report.figure("Review, slowest", max(times), "ms", at_most=200)
    with ProcessPoolExecutor() as pool:
        gaps = list(pool.map(duel, range(options.duels), chunksize=250))
        games = list(pool.map(fifty_hands, range(options.hands // 50), chunksize=250))
    for (name, (_, target)), column in zip(OPPONENTS.items(), zip(*gaps, strict=True), strict=True):
        decided = [gap > 0 for gap in column if gap]
        share = statistics.fmean(decided)
        error = 100 * math.sqrt(share * (1 - share) / len(decided))
        report.figure(
            f"Bot against {name} (± {error:.2f}, {len(decided):,} decided)", 100 * share, "%", at_least=target
        )

    edge = -2 * statistics.fmean(won for won, _ in games)
    error = 2 * statistics.stdev(won for won, _ in games) / math.sqrt(len(games))
    report.figure(f"House edge, simulated (± {error:.3f})", edge, "%")
    off = abs(edge - PUBLISHED_EDGE) / math.hypot(error, PUBLISHED_ERROR)
    report.figure(f"  its distance from {PUBLISHED_EDGE}%", off, "errors", at_most=2)
    report.figure("House edge, from the odds alone", 100_000 * exact_edge(), "/100,000")
    report.figure("Blackjacks", 2_000 * statistics.fmean(dealt for _, dealt in games), "/100,000")
    report.figure("Most that a split's value leaves out", 1e6 * split_error(), "/million")
    report.finish()


if __name__ == "__main__":
    main()
