"""A tournament running itself: duels decide matches, and matches fill the places that wait for them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from duels.rules.events import Note, PlayerId
from duels.rules.span import Span
from tournaments.rules import absence, forfeits, places
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.affected import Affected
from tournaments.rules.desk import Desk
from tournaments.rules.keyed import EVERYTHING
from tournaments.rules.match import Match, verdict
from tournaments.rules.tournament import Tournament

DUELS_VOIDED_AT_A_TIME = 50  # in one transaction, which on SQLite holds up every player


def open_stage(desk: Desk, seeds: Sequence[PlayerId]) -> None:
    number = len(desk.state.stages) + 1
    plan = desk.state.definition.stages[number - 1]
    desk.emit(*plan.format_rules.lay_out(number, plan, seeds))


def record(desk: Desk, command: c.Record) -> None:
    matches = desk.state.matches_given(report.duel for report in command.reports)
    waiting = {match.open_duel: match.key for match in matches}
    for report in command.reports:
        if key := waiting.pop(report.duel, None):
            if reason := _why_replayed(desk, report):
                desk.emit(e.DuelStruck(key, report.duel, Note(reason)))
            elif report.scores:
                desk.emit(e.DuelRecorded(key, report.duel, report.scores))


def _why_replayed(desk: Desk, report: c.DuelReport) -> str | None:
    t = desk.state
    pauses = [*t.pauses, *([Span(t.paused_at, desk.now)] if t.paused_at else [])]
    if report.scores is None:
        return "The duel was voided."
    if report.hit_by_outage:
        return "A clock ran out across an outage."
    if report.missed and any(report.missed.overlaps(pause) for pause in pauses):
        return "A start window ran out across a pause."
    return None


def pair_round(desk: Desk, command: c.PairRound) -> None:
    if wants_pairing(desk.state):
        if matches := desk.state.stage.plan.format_rules.pair(desk.state):
            desk.emit(*matches)
        else:
            _close_stage(desk)


def void_leftovers(desk: Desk, command: c.VoidLeftovers) -> None:
    if note := desk.state.cancellation:
        leftovers = desk.state.matches_that_are("playing", slice(DUELS_VOIDED_AT_A_TIME))
        desk.emit(*(e.DuelStruck(match.key, match.open_duel, note) for match in leftovers if match.open_duel))


def open_duels(desk: Desk, command: c.OpenDuels) -> None:
    wanting = wanting_duels(desk.state, slice(len(command.ids)))
    due = [match for match in wanting if match.opens_at and match.opens_at <= desk.now]
    desk.emit(*(e.DuelAssigned(match.key, duel) for match, duel in zip(due, command.ids, strict=False)))


def wanting_duels(t: Tournament, part: slice = EVERYTHING) -> list[Match]:
    """The one that is due first comes first."""
    return t.matches_that_are("called", part) if t.status == "running" else []


def wants_pairing(t: Tournament) -> bool:
    return t.status == "running" and t.stage.plan.format_rules.wants_pairing(t)


def due_at(t: Tournament) -> datetime | None:
    """When there is next something to do, other than recording a duel that has ended."""
    if t.status == "open":
        return t.definition.starts_at
    if wants_pairing(t) or (t.cancellation and t.matches_that_are("playing", slice(1))):
        return t.created_at  # which is to say, at once
    return next((match.opens_at for match in wanting_duels(t, slice(1))), None)


def settle(desk: Desk) -> None:
    """Draw every consequence that needs neither a new duel nor a pairing. Runs after each command."""
    t, affected = desk.state, Affected(desk.state, desk.events)
    while t.is_under_way:
        forfeits.take_back_early_wins(desk)
        decided = [m for m in affected.unfinished_matches() if _resolve(desk, _with_places_filled(desk, m))]
        if absence.withdraw_absentees(desk, decided):
            continue
        format = t.stage.plan.format_rules
        if t.first_unfinished():
            _call(desk, format.playable(t))
            return
        if matches := format.follow_up(t):
            desk.emit(*matches)
        elif format.is_complete(t):
            _close_stage(desk)
        else:
            return


def _close_stage(desk: Desk) -> None:
    if seeds := places.next_field(desk.state):
        desk.emit(e.StageClosed(desk.state.stage.number, places.closing_table(desk.state, first=seeds)))
        open_stage(desk, seeds)
    else:
        places.finish(desk)


def _with_places_filled(desk: Desk, match: Match) -> Match:
    t = desk.state
    for place in match.unfilled:
        feed = match.feeds[place]
        if feed and (feeder := t.matches[feed.match]).decided_by:
            player = feeder.winner if feed.takes == "winner" else feeder.loser
            desk.emit(e.PlaceFilled(match.key, place, player if t.is_in(player) else None))
    return t.matches[match.key]


def _resolve(desk: Desk, match: Match) -> bool:
    """Decide the match, if its duels or its players' absence already do."""
    t = desk.state
    if match.unfilled:
        return False
    if match.results and (decided := verdict(match, t.stage.plan)):
        winner, how = decided
        if how == "seed":
            winner = min(match.seated, key=lambda player: t.lines[match.stage, player].seed)
    else:
        present = [player for player in match.seated if t.is_in(player)]
        if len(present) == 2:
            return False
        winner, how = (present[0] if present else None), ("forfeit" if len(match.seated) == 2 else "bye")
    desk.let_go_of_open_duel(match, Note("The match was decided without it."))
    desk.emit(e.MatchDecided(match.key, winner, how))
    return True


def _call(desk: Desk, playable: Iterable[Match]) -> None:
    t = desk.state
    desk.emit(*(e.MatchCalled(match.key, desk.now + _rest_before(t, match)) for match in playable))


def _rest_before(t: Tournament, match: Match) -> timedelta:
    is_first = match.stage == match.round == 1 and match.bracket in (None, "winners")
    return timedelta(seconds=0 if is_first or match.duels else t.stage.plan.break_seconds)
