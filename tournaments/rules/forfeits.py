"""Someone who has left wins nothing by forfeit in a round that had not opened.

A match is forfeited as soon as one of its players leaves. If the other then leaves too, before the round's
first duel, that win is taken back and both lose.
"""

from itertools import takewhile

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.match import Match
from tournaments.rules.state import Tournament


def take_back_early_wins(desk: Desk) -> None:
    """From those whom this command has put out."""
    t = desk.state
    leaving = e.PlayerWithdrew | e.PlayerDisqualified | e.PlayerFoundAbsent
    for player in [event.player for event in desk.events if isinstance(event, leaving)]:
        matches = t.matches_played_by(player, t.stage.number)
        if t.stage.plan.is_knockout:
            _take_back_the_way_forward(desk, player, matches)
        else:
            early = [m for m in matches if _is_forfeit_to(player, m) and not _has_opened(t, m)]
            desk.emit(*(e.MatchReopened(match.key) for match in early))


def _take_back_the_way_forward(desk: Desk, player: PlayerId, matches: list[Match]) -> None:
    """A knockout win has carried the player into later matches. It stands if one of those has counted."""

    def is_unplayed(match: Match) -> bool:
        is_walkover = match.winner == player and match.decided_by in ("forfeit", "bye")
        return (is_walkover or not match.decided_by) and not _has_opened(desk.state, match)

    unplayed = list(takewhile(is_unplayed, reversed(matches)))
    while unplayed and not _is_forfeit_to(player, unplayed[-1]):
        unplayed.pop()
    if unplayed:
        *later, won = unplayed
        desk.emit(*(e.PlaceEmptied(match.key, match.players.index(player)) for match in later))
        desk.emit(e.MatchReopened(won.key))


def _is_forfeit_to(player: PlayerId, match: Match) -> bool:
    return match.decided_by == "forfeit" and match.winner == player


def _has_opened(t: Tournament, match: Match) -> bool:
    return match.round <= t.stage.rounds_opened.get(match.bracket or "", 0)
