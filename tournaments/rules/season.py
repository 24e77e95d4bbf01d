"""A schedule's season table."""

from bisect import bisect_right
from collections.abc import Iterable

from msgspec import Struct

from duels.rules.events import PlayerId
from tournaments.rules import standings
from tournaments.rules.tournament import Tournament


class SeasonLine(Struct):
    player: PlayerId
    rank: int = 0
    points: int = 0
    tournaments: int = 0
    titles: int = 0


def table(finished: Iterable[Tournament]) -> list[SeasonLine]:
    """Each tournament gives 1 point, plus 1 for each player ranked below, to all who played a game in it.

    The disqualified get nothing. Release 0.1.0 stored no `ranked_last`, so its seasons stay as they were.
    """
    lines: dict[PlayerId, SeasonLine] = {}
    for t in finished:
        played = {line.player for stage in t.stages for line in standings.table(t, stage) if line.scores}
        ranks = {line.player: line.rank for _, line in standings.overall(t)}
        in_order = sorted(ranks.values())
        for player in sorted(played.difference(t.ranked_last)):
            line = lines.setdefault(player, SeasonLine(player))
            line.points += 1 + len(in_order) - bisect_right(in_order, ranks[player])
            line.tournaments += 1
            line.titles += player == t.champion
    ordered = sorted(lines.values(), key=lambda line: (-line.points, -line.titles))
    rank_of_points: dict[int, int] = {}
    for position, line in enumerate(ordered, start=1):
        line.rank = rank_of_points.setdefault(line.points, position)
    return ordered
