"""An organiser's conditions of entry. They are for players who enter themselves."""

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


def _refusal(condition: str) -> Refusal:
    return Refusal("forbidden", f"To enter this tournament you need {condition}.")
