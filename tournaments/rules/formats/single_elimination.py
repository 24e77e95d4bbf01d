"""Single elimination: one loss and you are out."""

from collections.abc import Sequence

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats.knockout import fed_round, first_round, losers_of, winners_of
from tournaments.rules.formats.knockout import table as table
from tournaments.rules.seeding import knockout_rounds


def rounds(plan: StagePlan, players: int) -> int:
    """As a qualifier, it stops once no more are left than advance.

    >>> rounds(StagePlan("single_elimination"), 16), rounds(StagePlan("single_elimination", advance=4), 16)
    (4, 2)
    """
    if not plan.advance or plan.third_place:
        return knockout_rounds(players)
    needless = plan.advance.bit_length() - 1
    return knockout_rounds(players) - needless if players > plan.advance else 0


def lay_out(stage: int, plan: StagePlan, seeds: Sequence[PlayerId]) -> list[e.Event]:
    count = rounds(plan, len(seeds))
    tree = [first_round(stage, seeds)] if count else []
    for round in range(2, count + 1):
        tree.append(fed_round(stage, "winners", round, round, winners_of(tree[-1])))
    if plan.third_place and count >= 2:
        tree.append(fed_round(stage, "third_place", 1, count - 1, losers_of(tree[-2])))
    return [e.StageOpened(stage, tuple(seeds), (), count), *(made for matches in tree for made in matches)]
