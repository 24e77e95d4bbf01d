"""Each time that a duel read or moved its players' ratings."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from duels.rules import events as e

RatingMove = Literal["rated", "reversed", "refunded"]


class RatingStep(Struct, frozen=True, omit_defaults=True):
    """Release 0.1.0 moved ratings without a `reading`. A duel that is found unrated has no `move`."""

    reading: e.RatingsRead | None = None
    move: RatingMove | None = None
    changes: tuple[e.RatingChange, ...] = ()


def moved(
    steps: tuple[RatingStep, ...], move: RatingMove, changes: tuple[e.RatingChange, ...]
) -> tuple[RatingStep, ...]:
    if steps and not steps[-1].move:
        return (*steps[:-1], replace(steps[-1], move=move, changes=changes))
    return (*steps, RatingStep(None, move, changes))
