"""What single and double elimination share: rounds that feed each other, and ranks by how far one came."""

from collections.abc import Sequence

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import lines
from tournaments.rules.formats.format import gettext_noop
from tournaments.rules.seeding import bracket_slots
from tournaments.rules.tournament import Stage, Tournament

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


def table(t: Tournament, stage: Stage) -> list[e.Line]:
    """Those who went out in the same round share a rank, and those still in share the first."""
    matches = t.matches_of(stage)
    reached = dict.fromkeys(stage.seeds, (False, 0, False))  # still in, depth, won there
    for match in matches:
        for player in match.seated:
            still_in = not match.decided_by and match.bracket != "third_place" and t.is_in(player)
            reached[player] = (True, 0, False) if still_in else (False, match.depth, match.winner == player)
    by_tiebreaks = sorted(lines.count(stage, matches).values(), key=lambda line: line.last_tiebreaks)
    ranks: dict[tuple[bool, int, bool], int] = {}
    return [
        replace(line, rank=ranks.setdefault(reached[line.player], position))
        for position, line in enumerate(
            sorted(by_tiebreaks, key=lambda line: reached[line.player], reverse=True), start=1
        )
    ]
