"""The numbers a duel is played by. Each duel records its own copy."""

from msgspec import Struct, structs

RULES_VERSION = 1  # a rule that changes must keep its old form for each duel with a lower `rules_version`
BOXES = 3
CHIPS = (10, 50, 250, 1_000, 2_500)
MIN_BET = CHIPS[0]
YEAR_SECONDS = 365 * 86_400


class Rules(Struct, frozen=True):
    starting_points: int = 10_000
    hands: int = 5
    max_bet: int = 2_500
    penalty: int = 1_000
    game_seconds: int = 900
    start_seconds: int = 86_400


LIMITS = {
    "starting_points": (MIN_BET, 10_000_000),
    "hands": (1, 50),
    "max_bet": (MIN_BET, 1_000_000),
    # With a penalty of one minimum bet or less, leaving could beat playing on.
    "penalty": (MIN_BET + 1, 1_000_000),
    "game_seconds": (1, YEAR_SECONDS),
    "start_seconds": (1, YEAR_SECONDS),
}


def problems(rules: Rules) -> dict[str, str]:
    """What is wrong with these settings, by field.

    >>> problems(Rules(penalty=10))
    {'penalty': 'Must be a whole number from 11 to 1,000,000.'}
    """
    found = {}
    for name, value in structs.asdict(rules).items():
        low, high = LIMITS[name]
        if type(value) is not int or not low <= value <= high:
            found[name] = f"Must be a whole number from {low:,} to {high:,}."
    if "max_bet" not in found and rules.max_bet % MIN_BET:
        found["max_bet"] = f"Must be a multiple of {MIN_BET}, the smallest chip."
    return found
