"""A round robin as a square: what each player won from each of the others."""

from collections import defaultdict

from msgspec import Struct

from duels.players import accounts
from tournaments.rules import standings
from tournaments.rules.lines import halves_won
from tournaments.rules.tournament import Stage, Tournament

POINTS = ("0", "½", "1")


class CrossLine(Struct):
    """`cells` are in the order of the lines. A player's own is None, and one that is to come is empty."""

    rank: int
    player: str
    cells: list[str | None]
    bot: bool


def cross_table(t: Tournament, stage: Stage, group: int) -> list[CrossLine]:
    ranks = {line.player: line.rank for line in standings.group_table(t, stage, group)}
    keys = (key for kept in t.lines_of(ranks, stage.number).values() for key in kept.matches)
    won: dict[tuple[int, int | None], list[str]] = defaultdict(list)
    for match in t.matches_named(keys):
        for player in match.seated if match.decided_by else ():
            won[player, match.opponent_of(player)].append(POINTS[halves_won(match, player)])
    names = accounts.usernames(ranks)
    return [
        CrossLine(
            rank,
            names[player],
            [None if player == other else " ".join(won[player, other]) for other in ranks],
            names.is_any_bot(player),
        )
        for player, rank in ranks.items()
    ]
