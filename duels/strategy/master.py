"""`house~master`, which bets by the equilibrium. Like `house`, it is given its own game and nothing else."""

from collections.abc import Iterable

import numpy as np

from duels.rules.game import Game, Move
from duels.rules.hand import Hand
from duels.rules.settings import BOXES, MIN_BET, Rules
from duels.strategy import boxes
from duels.strategy.advice import best_action
from duels.strategy.betting import RULES, Ints, mood_after
from duels.strategy.equilibrium import solution


def choose(game: Game, rules: Rules, luck: float, *, sees_other_plays: bool = True) -> Move:
    """`luck` is a secret number from 0 to 1, and the same for the whole game."""
    if game.phase != "betting":
        return Move(best_action(game, sees_other_plays=sees_other_plays))
    return Move("deal", legal_bets(_wanted(game, rules, luck), game.points, rules))


def _wanted(game: Game, rules: Rules, luck: float) -> list[float]:
    """Under other rules it plays the last hands as the default game's, with the stakes scaled to fit."""
    hand = RULES.hands - (rules.hands - len(game.hands))
    if hand < 0:
        return [MIN_BET]
    scale = min(rules.max_bet / RULES.max_bet, rules.starting_points / RULES.starting_points)
    points = RULES.starting_points + (game.points - rules.starting_points) / scale
    recent = game.hands[len(game.hands) - min(hand, len(game.hands)) :]
    mix, rng = solution().mix, np.random.default_rng([int(luck * 2**53), hand])
    bets = mix.bets_at(hand, mood_of(recent), np.array([points], np.float32), rng)
    return [scale * float(bet) for bet in bets[:, 0]]


def mood_of(hands: Iterable[Hand]) -> Ints:
    """Of one real game, after these hands."""
    return mood_after(np.array([np.sign(boxes.gains(hand)).sum() for hand in hands], np.intp)[:, None])


def legal_bets(wanted: Iterable[float], points: int, rules: Rules) -> tuple[int, ...]:
    """In whole chips, and scaled down to the points that there are.

    >>> legal_bets([2_496, 14, 700], 10_000, Rules()), legal_bets([2_000, 10, 2_000], 1_015, Rules())
    ((2500, 10, 700), (500, 10, 500))
    """
    chips = [max(1, round(min(bet, rules.max_bet) / MIN_BET)) for bet in wanted][: points // MIN_BET]
    spare, more = points // MIN_BET - len(chips), sum(chips) - len(chips)
    if more > spare:
        chips = [1 + (count - 1) * spare // more for count in chips]
    return (*(count * MIN_BET for count in chips), *[0] * (BOXES - len(chips)))
