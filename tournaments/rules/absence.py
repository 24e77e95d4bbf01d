"""In a table stage, two no-shows in a row withdraw a player, for as long as both of them stand."""

from collections.abc import Iterator, Sequence

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage, Tournament


def withdraw_absentees(desk: Desk, just_decided: Sequence[Match]) -> bool:
    t = desk.state
    missed = {match.key for match in just_decided if match.no_shows}
    if not missed or t.stage.plan.is_knockout:
        return False
    absent = {player for player, keys in _twice_in_a_row(t, t.stage) if t.is_in(player) and keys & missed}
    desk.emit(*(e.PlayerFoundAbsent(player) for player in sorted(absent)))
    return bool(absent)


def reinstate(desk: Desk) -> None:
    """After a ruling or a void. The matches that they forfeited meanwhile are played after all."""
    t = desk.state
    tables = [stage for stage in t.stages if not stage.plan.is_knockout]
    still = {player for stage in tables for player, _ in _twice_in_a_row(t, stage)}
    back = {player for player, entry in t.entries.items() if entry.status == "absent"} - still
    desk.emit(*(e.PlayerReinstated(player) for player in sorted(back)))
    for match in t.matches_of(t.stage):
        losers = back.intersection(match.seated) - {match.winner}
        was_for_absence = not match.no_shows and any(_is_since_return(t, match, player) for player in losers)
        if match.decided_by == "forfeit" and was_for_absence:
            desk.emit(e.MatchReopened(match.key))


def _is_since_return(t: Tournament, match: Match, player: PlayerId) -> bool:
    """Coming back to a Swiss closes the account of whatever took the player out of it before."""
    return match.stage > 1 or match.round > t.entries[player].returned_after


def _twice_in_a_row(t: Tournament, stage: Stage) -> Iterator[tuple[PlayerId, set[str]]]:
    """A bye, or an opponent's withdrawal, gave no chance to turn up, so it does not break the run."""
    last_missed: dict[PlayerId, str] = {}
    for match in t.matches_of(stage):
        no_shows = match.no_shows
        for player in match.seated if match.results or match.decided_by != "forfeit" else ():
            if player in no_shows:
                if player in last_missed and _is_since_return(t, match, player):
                    yield player, {last_missed[player], match.key}
                last_missed[player] = match.key
            elif match.decided_by != "bye":
                last_missed.pop(player, None)
