"""An organiser's conditions of entry. All but `bots` are only for players who enter themselves."""

from duels.rules.refusals import Refusal
from tournaments.rules.definition import Definition


def require_met(definition: Definition, *, rating: int, knows_code: bool) -> None:
    lowest, highest = definition.min_rating, definition.max_rating
    if lowest is not None and rating < lowest:
        raise _refusal(f"a rating of at least {lowest} (min_rating), and yours is {rating}")
    if highest is not None and rating > highest:
        raise _refusal(f"a rating of at most {highest} (max_rating), and yours is {rating}")
    if definition.entry_code and not knows_code:
        raise _refusal("its entry code (entry_code), which is missing or wrong. Ask the organisers")


def why_not_admitted(definition: Definition, name: str) -> str:
    """For someone whom its `bots` keeps out."""
    if definition.bots == "deny":
        return f"{name} is a bot, and this tournament is for people only (bots: deny)."
    return f"{name} is not marked as a bot, and this tournament is for bots only (bots: only)."


def _refusal(condition: str) -> Refusal:
    return Refusal("forbidden", f"To enter this tournament you need {condition}.")
