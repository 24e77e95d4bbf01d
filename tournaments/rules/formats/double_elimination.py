"""Double elimination: a first loss drops you to the losers' bracket, and a second puts you out."""

from collections.abc import Iterator, Sequence

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats.format import FormatRules, gettext_noop, whenever_ready
from tournaments.rules.formats.knockout import (
    BYES_EXPLAINED,
    Round,
    by_scores,
    fed_round,
    first_round,
    how_far,
    losers_of,
    winners_of,
)
from tournaments.rules.lines import table as table
from tournaments.rules.match import Match
from tournaments.rules.seeding import knockout_rounds
from tournaments.rules.tournament import Tournament


def rounds(plan: StagePlan, players: int) -> int:
    return 2 * knockout_rounds(players) + plan.reset


def lay_out(stage: int, plan: StagePlan, seeds: Sequence[PlayerId]) -> list[e.Event]:
    winners: list[Round] = [first_round(stage, seeds)]
    losers: list[Round] = []

    def next_losers_round(feeds: list[e.Feed]) -> list[e.Feed]:
        losers.append(fed_round(stage, "losers", len(losers) + 1, len(losers) + 1, feeds))
        return winners_of(losers[-1])

    survivors = losers_of(winners[0])
    for round in range(2, knockout_rounds(len(seeds)) + 1):
        # A winners' match is as deep as the losers' round that it drops into.
        winners.append(fed_round(stage, "winners", round, 2 * (round - 1), winners_of(winners[-1])))
        meeting = zip(_crossed(losers_of(winners[-1]), round), next_losers_round(survivors), strict=True)
        survivors = next_losers_round([feed for pair in meeting for feed in pair])
    final = fed_round(stage, "final", 1, 2 * len(winners), winners_of(winners[-1]) + survivors)
    opened = e.StageOpened(stage, tuple(seeds), (), rounds(plan, len(seeds)))
    return [opened, *(made for matches in (*winners, *losers, final) for made in matches)]


def _crossed(dropping: list[e.Feed], round: int) -> list[e.Feed]:
    """Away from the losers of the earlier rounds in their part of the bracket, to put off rematches.

    Round 2 changes halves, round 3 changes quarters within its half, round 4 does both, and so on: the
    bits of `round - 1` in reverse. So two rounds in a row never send one part's losers to the same half.

    >>> _crossed(list("abcd"), 2), _crossed(list("abcd"), 3)
    (['c', 'd', 'a', 'b'], ['b', 'a', 'd', 'c'])
    """
    flips = sum(len(dropping) >> (bit + 1) for bit in range(round) if (round - 1) >> bit & 1)
    return [dropping[index ^ flips] for index in range(len(dropping))]


def reset(t: Tournament) -> Round:
    """The final over again, if the losers' champion has won it: the other has lost only once."""
    [final] = t.last_matches(1)
    if t.stage.plan.reset and final.round == 1 and final.winner == final.players[1] and t.is_in(final.loser):
        feeds = [e.Feed("loser", final.key), e.Feed("winner", final.key)]
        return fed_round(final.stage, "final", 2, final.depth, feeds)
    return []


def _place_in_calendar(match: Match) -> int:
    """The first in which both its players can be known."""
    rounds_before = {"winners": 0, "losers": 1, "final": match.depth - 1}
    return rounds_before[match.section] + match.round


def _explain(plan: StagePlan) -> Iterator[str]:
    yield gettext_noop("A first lost match drops you to the losers' bracket, and a second puts you out.")
    yield gettext_noop("The winners of the two brackets meet in the final.")
    if plan.reset:
        yield gettext_noop("If the one from the losers' bracket wins it, the final is played once more.")
    yield BYES_EXPLAINED


FORMAT = FormatRules(
    options=("reset", "final_duels", "round_seconds"),
    brackets=("winners", "losers", "final"),
    rounds=rounds,
    lay_out=lay_out,
    playable=whenever_ready,
    follow_up=reset,
    place_in_calendar=_place_in_calendar,
    is_final=lambda stage, match: match.bracket == "final",
    level=how_far,
    order=by_scores,
    name=gettext_noop("Double elimination"),
    explain=_explain,
)
