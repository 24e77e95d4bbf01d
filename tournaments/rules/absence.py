"""In a table stage, two no-shows in a row withdraw a player, for as long as both of them stand."""

from collections.abc import Iterable, Iterator, Sequence

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import indexes, keyed
from tournaments.rules.desk import Desk
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage, Tournament


def withdraw_absentees(desk: Desk, just_decided: Sequence[Match]) -> bool:
    t = desk.state
    if not _counts_absence(t.stage):
        return False
    missed = {match.key for match in just_decided if match.no_shows}
    no_shows = sorted(t.still_in({player for match in just_decided for player in match.no_shows}))
    absent = [p for p in no_shows if any(keys & missed for keys in _twice_in_a_row(t, t.stage, p))]
    desk.emit(*(e.PlayerFoundAbsent(player) for player in absent))
    return bool(absent)


def reinstate(desk: Desk) -> None:
    """After a ruling or a void. The matches that they forfeited meanwhile are played after all."""
    t = desk.state
    tables = [stage for stage in t.stages if _counts_absence(stage)]
    back = {p for p in _absentees_concerned(desk) if not any(any(_twice_in_a_row(t, s, p)) for s in tables)}
    desk.emit(*(e.PlayerReinstated(player) for player in sorted(back)))
    lines = t.lines_of(back, t.stage.number).values()
    for match in t.matches_named(key for line in lines for key in line.matches):
        if any(was_lost_by_leaving(t, match, player) for player in back.intersection(match.seated)):
            desk.emit(e.MatchReopened(match.key))


def was_lost_by_leaving(t: Tournament, match: Match, player: PlayerId) -> bool:
    """Since they last entered. Someone who has left does not even win a bye."""
    is_unplayed = match.decided_by in ("forfeit", "bye") and not match.no_shows
    return is_unplayed and match.winner != player and _is_since_return(t, match, player)


def _counts_absence(stage: Stage) -> bool:
    return not stage.plan.is_knockout and not stage.plan.is_arena


def _absentees_concerned(desk: Desk) -> Iterable[PlayerId]:
    """Those whose matches this command has changed, or has removed with a later stage."""
    t = desk.state
    if any(isinstance(event, e.StageReopened) for event in desk.events):
        return keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "absent")
    changed = t.matches_named(event.match for event in desk.events if isinstance(event, e.MatchEvent))
    return {player for match in changed for player in match.seated if t.entries[player].status == "absent"}


def _is_since_return(t: Tournament, match: Match, player: PlayerId) -> bool:
    """Coming back to a Swiss closes the account of whatever took the player out of it before."""
    return match.stage > 1 or match.round > t.entries[player].returned_after


def _twice_in_a_row(t: Tournament, stage: Stage, player: PlayerId) -> Iterator[set[str]]:
    """A bye, or an opponent's withdrawal, gave no chance to turn up, so it does not break the run."""
    last_missed = None
    for match in t.matches_played_by(player, stage.number):
        if player in match.no_shows:
            if last_missed and _is_since_return(t, match, player):
                yield {last_missed, match.key}
            last_missed = match.key
        elif match.results or match.decided_by not in ("bye", "forfeit"):
            last_missed = None
