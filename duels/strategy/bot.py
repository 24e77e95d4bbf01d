"""The house bot. It is given its own game and nothing else, so it cannot know a seed or the other game.

The higher score wins by any margin, so bets matter far more than cards. It bets what it takes to reach a
target a little above its starting points, and then as little as it can. Anyone who knew that target could aim
just past it, so each duel has its own.
"""

from duels.rules.game import Game, Move
from duels.rules.settings import BOXES, MIN_BET, Rules
from duels.strategy.advice import best_action

# As shares of the starting points. In between, each doubling of the margin is equally likely.
SMALLEST_MARGIN, LARGEST_MARGIN = 0.01, 0.1


def target(rules: Rules, luck: float) -> int:
    """`luck` is a secret number from 0 to 1.

    >>> target(Rules(), 0), target(Rules(), 1)
    (10100, 11000)
    """
    margin: float = SMALLEST_MARGIN * (LARGEST_MARGIN / SMALLEST_MARGIN) ** luck
    return round(rules.starting_points * (1 + margin))


def choose(game: Game, rules: Rules, luck: float, *, sees_other_plays: bool = True) -> Move:
    if game.phase != "betting":
        return Move(best_action(game, sees_other_plays=sees_other_plays))
    return Move("deal", bets_for(target(rules, luck) - game.points, game.points, rules))


def bets_for(needed: int, points: int, rules: Rules) -> tuple[int, ...]:
    """On as few boxes as will hold it, since every one of them has to win.

    >>> bets_for(2_995, 7_000, Rules()), bets_for(0, 7_000, Rules()), bets_for(9_000, 1_005, Rules())
    ((2500, 500, 0), (10, 0, 0), (1000, 0, 0))
    """
    stake = MIN_BET * max(1, min(-(-needed // MIN_BET), points // MIN_BET))
    return tuple(max(0, min(rules.max_bet, stake - box * rules.max_bet)) for box in range(BOXES))
