"""What single and double elimination share: rounds that feed each other, and ranks by how far one came."""

from collections.abc import Sequence

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats.format import gettext_noop
from tournaments.rules.lines import table as table
from tournaments.rules.seeding import bracket_slots
from tournaments.rules.state import Order, StageLine, Tournament

Round = list[e.MatchMade]
BYES_EXPLAINED = gettext_noop(
    "If the bracket is not full, the best seeds get a bye: they go through without playing."
)


def _key(stage: int, bracket: e.Bracket, round: int, index: int) -> str:
    return f"s{stage}{bracket[0]}{round}m{index + 1}"


def first_round(stage: int, seeds: Sequence[PlayerId]) -> Round:
    slots = bracket_slots(seeds)
    return [
        e.MatchMade(_key(stage, "winners", 1, index), stage, 1, players, bracket="winners", depth=1)
        for index, players in enumerate(zip(slots[::2], slots[1::2], strict=True))
    ]


def fed_round(stage: int, bracket: e.Bracket, round: int, depth: int, feeds: Sequence[e.Feed]) -> Round:
    """Each two feeds in a row make a match."""
    return [
        e.MatchMade(
            _key(stage, bracket, round, index), stage, round, feeds=pair, bracket=bracket, depth=depth
        )
        for index, pair in enumerate(zip(feeds[::2], feeds[1::2], strict=True))
    ]


def winners_of(matches: Round) -> list[e.Feed]:
    return [e.Feed("winner", made.match) for made in matches]


def losers_of(matches: Round) -> list[e.Feed]:
    return [e.Feed("loser", made.match) for made in matches]


def by_scores(plan: StagePlan, kept: StageLine) -> Order:
    return kept.line.last_tiebreaks


def how_far(t: Tournament, kept: StageLine) -> Order:
    """Those still in share the first rank, and those who went out in the same round share theirs."""
    if not kept.matches:
        return 0, 0, 0
    match, player = t.matches[kept.matches[-1]], kept.line.player
    if not match.decided_by and match.bracket != "third_place" and t.is_in(player):
        return -1, 0, 0
    return 0, -match.depth, -(match.winner == player)
