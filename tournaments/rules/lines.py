"""Counting a stage's results into one line for each player."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules.events import Line
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage


def halves_won(match: Match, player: PlayerId) -> int:
    """Match points, in halves: a win is 1 and a draw is a half."""
    return 2 if match.winner == player else int(match.is_draw)


def count(stage: Stage, matches: Iterable[Match]) -> dict[PlayerId, Line]:
    """In order of seed. A Swiss bye is a win; a knockout's is nothing."""
    by_halves: tuple[Counter[PlayerId], ...] = (Counter(), Counter(), Counter())
    score_sums: Counter[PlayerId] = Counter()
    scores: Counter[PlayerId] = Counter()
    for match in matches:
        counts = match.decided_by and not (match.decided_by == "bye" and stage.plan.is_knockout)
        for place, player in enumerate(match.seated):
            if counts:
                by_halves[halves_won(match, player)][player] += 1
            for result in match.results:
                if (score := result.scores[place]) is not None:
                    score_sums[player] += score
                    scores[player] += 1
    group_of = {player: number for number, group in enumerate(stage.groups, start=1) for player in group}
    losses, draws, wins = by_halves
    return {
        p: Line(p, seed, group_of.get(p), 0, wins[p], draws[p], losses[p], score_sums[p], scores[p])
        for seed, p in enumerate(stage.seeds, start=1)
    }


def numbered(lines: Sequence[Line]) -> list[Line]:
    return [replace(line, rank=rank) for rank, line in enumerate(lines, start=1)]
