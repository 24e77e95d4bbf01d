"""Second players, honest and not, on real deals. For the tests of foresight and for its benchmark."""

from functools import reduce
from random import Random

from duels.rules import dealer
from duels.rules.card import total
from duels.rules.game import Game, Move, evolve
from duels.rules.legality import legal
from duels.rules.settings import CHIPS, Rules
from duels.rules.shoe import SeededDeal
from duels.rules.span import seconds_from
from duels.strategy import advice, bot, foresight
from tests.duels.rules.table import NOON, RULES, random_move

SMALL, BIG = [10, 0, 0], [2_500, 0, 0]


def played(deal, bet, play, rng, rules=RULES):
    game = Game(1, seconds_from(NOON, 900), rules.starting_points)
    while not game.end:
        if game.phase == "betting":
            move = Move("deal", _affordable(bet(game, rng), game.points))
        else:
            move = Move(play(game, rng))
        game = reduce(evolve, dealer.decide(game, move, NOON, rules, deal), game)
    return game


def _affordable(bets, points):
    placed = []
    for bet in bets:
        placed.append(min(bet, (points - sum(placed)) // 10 * 10))
    return tuple(placed)


# Ways to play the cards


def best(game, rng):
    return advice.best_action(game, sees_other_plays=False)


def standing(game, rng):
    return "stand" if "stand" in legal(game) else "decline"


def at_random(game, rng):
    return random_move(game, rng).action


def careless_when_small(game, rng):
    is_small = game.phase == "playing" and game.active_play.stake < 250
    return "hit" if is_small else best(game, rng)


def leaving_bad_hands(game, rng):
    is_bad = (
        game.phase == "playing" and game.active_play.stake > 10 and 12 <= total(game.active_play.cards) <= 16
    )
    return "leave" if is_bad else standing(game, rng)


# Ways to bet


def big_or_small(game, rng):
    return rng.choice([SMALL, BIG])


def random_chips(game, rng):
    return [rng.choice(CHIPS), *(rng.choice([0, *CHIPS]) for _ in range(2))]


def doubling_after_a_loss(game, rng):
    last = game.hands[-1].plays[0] if game.hands else None
    return [min(2 * last.stake, 2_500) if last and not last.returned else 250, 0, 0]


def to_a_target(game, rng):
    return bot.bets_for(11_000 - game.points, game.points, RULES)


HONEST = {  # name: (bets, play, rules)
    "always the minimum": (lambda game, rng: SMALL, best, RULES),
    "the maximum on three boxes, often broke": (lambda game, rng: [2_500] * 3, standing, RULES),
    "random chips, random play": (random_chips, at_random, RULES),
    "big or small, busting every small bet": (big_or_small, careless_when_small, RULES),
    "big or small, leaving a bad big hand": (big_or_small, leaving_bad_hands, RULES),
    "doubling after a loss": (doubling_after_a_loss, best, RULES),
    "betting to a target": (to_a_target, best, RULES),
    "big or small, 12 hands from 3,000 points": (
        big_or_small,
        standing,
        Rules(starting_points=3_000, hands=12),
    ),
}


def honest_game(name, seed):
    bet, play, rules = HONEST[name]
    rng = Random(f"{name} {seed}")
    deal = SeededDeal(rng.randbytes(32), "")
    return foresight.hands_of(played(deal, bet, play, rng, rules), rules, deal)


# Cheats. Each is told the first game, and so which boxes of the next hand won in it.


def on_winners(won, game, to_beat, rng):
    return [2_500 if box else 10 for box in won] + [0] * (3 - len(won))


def modestly(won, game, to_beat, rng):
    return [250 if won[0] else 100, 0, 0]


def until_ahead(won, game, to_beat, rng):
    return BIG if won[0] and game.points <= to_beat + 100 else SMALL


def in_a_share_of_hands(share):
    def bet(won, game, to_beat, rng):
        return on_winners(won, game, to_beat, rng) if rng.random() < share else big_or_small(game, rng)

    return bet


TOLD = {  # name: (the first player's bets, the play of both, the cheat's bets)
    "the maximum on each winning hand": (SMALL, best, on_winners),
    "the same on three boxes": ([10, 10, 10], best, on_winners),
    "the same, and both always stand": (SMALL, standing, on_winners),
    "250 on winning hands and 100 on others": (SMALL, best, modestly),
}
SUBTLE = {
    "one big bet to get ahead, then the minimum": (SMALL, best, until_ahead),
    "cheating in half of the hands": (SMALL, best, in_a_share_of_hands(1 / 2)),
    "cheating in a quarter of the hands": (SMALL, best, in_a_share_of_hands(1 / 4)),
}


def cheating_game(name, seed):
    first_bets, play, cheat = (TOLD | SUBTLE)[name]
    rng = Random(f"{name} {seed}")
    deal = SeededDeal(rng.randbytes(32), "")
    first = played(deal, lambda game, rng: first_bets, play, rng)

    def bet(game, rng):
        plays = first.hands[len(game.hands)].plays
        boxes = sorted({play.box for play in plays})
        won = [sum(play.returned - play.stake for play in plays if play.box == box) > 0 for box in boxes]
        return cheat(won, game, first.score, rng)

    return foresight.hands_of(played(deal, bet, play, rng), RULES, deal)
