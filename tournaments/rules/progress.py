"""A tournament running itself: duels decide matches, and matches fill the places that wait for them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from duels.rules.events import Note, PlayerId
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules import standings
from tournaments.rules.desk import Desk
from tournaments.rules.formats import FORMATS
from tournaments.rules.match import Match, verdict
from tournaments.rules.tournament import Tournament


def open_stage(desk: Desk, seeds: Sequence[PlayerId]) -> None:
    number = len(desk.state.stages) + 1
    plan = desk.state.definition.stages[number - 1]
    desk.emit(*FORMATS[plan.format].lay_out(number, plan, seeds))


def record(desk: Desk, command: c.Record) -> None:
    waiting = {match.open_duel: match.key for match in desk.state.matches.values() if match.open_duel}
    for report in command.reports:
        if key := waiting.pop(report.duel, None):
            if report.scores is None:
                desk.emit(e.DuelStruck(key, report.duel, Note("The duel was voided.")))
            else:
                desk.emit(e.DuelRecorded(key, report.duel, report.scores))


def open_duels(desk: Desk, command: c.OpenDuels) -> None:
    due = [match for match in wanting_duels(desk.state) if match.opens_at and match.opens_at <= desk.now]
    desk.emit(*(e.DuelAssigned(match.key, duel) for match, duel in zip(due, command.ids, strict=False)))


def wanting_duels(t: Tournament) -> list[Match]:
    if t.status != "running":
        return []
    return [match for match in t.matches.values() if match.opens_at and not match.open_duel]


def due_at(t: Tournament) -> datetime | None:
    """When there is next something to do, other than recording a duel that has ended."""
    if t.status == "open":
        return t.definition.starts_at
    return min((match.opens_at for match in wanting_duels(t) if match.opens_at), default=None)


def settle(desk: Desk) -> None:
    """Draw every consequence that needs no new duel. Runs after each command."""
    t = desk.state
    while t.is_under_way:
        for match in t.unfinished():
            _resolve(desk, _with_places_filled(desk, match))
        if t.unfinished():
            _call_matches(desk)
            return
        desk.emit(e.StageClosed(t.stage.number, tuple(standings.table(t, t.stage))))
        desk.emit(e.TournamentFinished(standings.champion(t)))


def _with_places_filled(desk: Desk, match: Match) -> Match:
    t = desk.state
    for place in match.unfilled:
        feed = match.feeds[place]
        if feed and (feeder := t.matches[feed.match]).decided_by:
            player = feeder.winner if feed.takes == "winner" else feeder.loser
            desk.emit(e.PlaceFilled(match.key, place, player if t.is_in(player) else None))
    return t.matches[match.key]


def _resolve(desk: Desk, match: Match) -> None:
    t = desk.state
    if match.unfilled:
        return
    if match.results and (decided := verdict(match, t.stage.plan)):
        winner, how = decided
        if how == "seed":
            winner = min(match.seated, key=t.stage.seeds.index)
    else:
        present = [player for player in match.seated if t.is_in(player)]
        if len(present) == 2:
            return
        winner, how = (present[0] if present else None), ("forfeit" if len(match.seated) == 2 else "bye")
    desk.let_go_of_open_duel(match, Note("The match was decided without it."))
    desk.emit(e.MatchDecided(match.key, winner, how))


def _call_matches(desk: Desk) -> None:
    t = desk.state
    for match in t.unfinished():
        if not match.opens_at and not match.unfilled:
            desk.emit(e.MatchCalled(match.key, desk.now + _rest_before(t, match)))


def _rest_before(t: Tournament, match: Match) -> timedelta:
    is_first = match.stage == match.round == 1 and match.bracket in (None, "winners")
    return timedelta(seconds=0 if is_first or match.duels else t.stage.plan.break_seconds)
