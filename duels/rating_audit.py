"""Checking ratings across duels. A duel's own audit recomputes its change, but must trust the inputs.

It reads projections, which `ledger verify` has compared with the events by then.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import F

from duels import tallies
from duels.models import Duel, RatingStep
from duels.rules.rater import MEETINGS_PERIOD
from ledger.chain import Fault
from ledger.locks import reading


class InputFault(Fault):
    """A duel was rated from wrong inputs. Spoiled projections can cause that too, and nothing mends it."""


class _Step(NamedTuple):
    """A `RatingStep`, but quicker to make: even `verify --since` reads every one."""

    duel_id: str
    player_id: int
    opponent_id: int
    over_at: datetime | None
    number: int | None
    read_at: datetime | None
    mu_before: int | None
    sigma_before: int | None
    meetings_before: int | None
    mu_change: int
    sigma_change: int
    meetings_change: int


def check() -> Iterator[Fault]:
    for duel in Duel.objects.filter(lacks_rating=True).order_by("id").values_list("id", flat=True):
        yield Fault(duel, None, "The duel should be rated, but its rating is left out.")
    in_order = RatingStep.objects.order_by("player_id", F("number").asc(nulls_first=True))
    for players in tallies.batches():
        with reading():
            steps = map(
                _Step._make, in_order.filter(player_id__in=players).values_list(*_Step._fields).iterator()
            )
            faults = [f for _, theirs in groupby(steps, attrgetter("player_id")) for f in _follow(theirs)]
        yield from faults


def _follow(steps: Iterable[_Step]) -> Iterator[Fault]:
    """One player's rating, from its start. The steps of release 0.1.0 have no number, and come first."""
    number = mu = sigma = 0
    met: dict[int, list[tuple[datetime, int]]] = defaultdict(list)
    problem = None
    for step in steps:
        if step.number is not None:
            number += 1
            was_sound, problem = not problem, _problem(step, number, (mu, sigma), met[step.opponent_id])
            if problem and was_sound:  # or one forgery would be reported in every later duel
                yield InputFault(step.duel_id, None, problem)
        mu, sigma = mu + step.mu_change, sigma + step.sigma_change
        if step.meetings_change and step.over_at:
            met[step.opponent_id].append((step.over_at, step.meetings_change))
    return None


def _problem(
    step: _Step, number: int, rating: tuple[int, int], met: list[tuple[datetime, int]]
) -> str | None:
    whose, read = f"player {step.player_id}'s", (step.mu_before, step.sigma_before)
    if step.number != number:
        return f"It has step {step.number} of {whose} rating, where their other duels lead to step {number}."
    if read != rating:
        return f"It has {read} as {whose} mu and sigma, where their earlier duels give {rating}."
    if step.meetings_before is not None and step.read_at:
        meetings = sum(change for at, change in met if at > step.read_at - MEETINGS_PERIOD)
        if step.meetings_before != meetings:
            return f"It counts {step.meetings_before} recent meetings, where {whose} duels give {meetings}."
    return None
