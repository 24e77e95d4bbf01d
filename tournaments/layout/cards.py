"""A match as a card: its two players, each with the score that decides it."""

from collections.abc import Container

from msgspec import Struct

from tournaments.layout.titles import Plan
from tournaments.shapes import Match

NO_SHOW = "✕"


class Side(Struct):
    player: str | None
    score: str
    won: bool
    is_disqualified: bool


class Card(Struct):
    """`duel_scores` are there when the sides show something else."""

    match: Match
    sides: list[Side]
    duel_scores: list[str]


def card(match: Match, plan: Plan, disqualified: Container[str | None] = ()) -> Card:
    sides = [
        Side(
            player,
            _score(match, plan, place),
            bool(player) and player == match.winner,
            player in disqualified,
        )
        for place, player in enumerate(match.players)
    ]
    each = [" : ".join(NO_SHOW if score is None else str(score) for score in pair) for pair in match.scores]
    return Card(match, sides, each if plan["duels"] > 1 or len(each) > 1 else [])


def _score(match: Match, plan: Plan, place: int) -> str:
    if not match.scores:
        return ""
    missed = [pair[place] is None for pair in match.scores]
    if all(missed) if match.missed_score is not None else any(missed):
        return NO_SHOW
    if plan["duels"] == 1:
        return NO_SHOW if missed[-1] else str(match.scores[-1][place])  # any before an extra one was drawn
    total = sum(pair[place] or 0 for pair in match.scores) + sum(missed) * (match.missed_score or 0)
    if plan["scoring"] == "points":
        return str(total)
    wins = _wins(match, place)
    was_decided_by_total = match.decided_by == "play" and match.winner and wins == _wins(match, 1 - place)
    return f"{wins} ({total})" if was_decided_by_total else str(wins)


def _wins(match: Match, place: int) -> int:
    pairs = ((pair[place], pair[1 - place]) for pair in match.scores)
    return sum(own is not None and (other is None or own > other) for own, other in pairs)
