"""Single elimination: one loss and you are out."""

from collections.abc import Iterator, Sequence

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats.format import FormatRules, gettext_noop, whenever_ready
from tournaments.rules.formats.knockout import (
    BYES_EXPLAINED,
    by_scores,
    fed_round,
    first_round,
    how_far,
    losers_of,
    winners_of,
)
from tournaments.rules.lines import table as table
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


def _problems(plan: StagePlan, is_first: bool) -> Iterator[tuple[str, str]]:
    if plan.final_duels and plan.advance and not plan.third_place:
        yield "final_duels", "A knockout that others follow stops before its final. Remove this."


def _explain(plan: StagePlan) -> Iterator[str]:
    yield gettext_noop("Lose one match and you are out.")
    if plan.third_place:
        yield gettext_noop("The losers of the semi-finals play for third place.")
    yield BYES_EXPLAINED


FORMAT = FormatRules(
    options=("third_place", "final_duels", "round_seconds"),
    problems=_problems,
    brackets=("winners", "third_place"),
    rounds=rounds,
    lay_out=lay_out,
    playable=whenever_ready,
    place_in_calendar=lambda match: match.depth + 1 if match.bracket == "third_place" else match.round,
    is_final=lambda stage, match: match.bracket == "winners" and match.round == knockout_rounds(stage.size),
    level=how_far,
    order=by_scores,
    name=gettext_noop("Knockout"),
    explain=_explain,
)
