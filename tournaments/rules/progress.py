"""A tournament running itself: duels decide matches, and matches fill the places that wait for them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from duels.rules.events import Note, PlayerId
from duels.rules.span import Span
from tournaments.rules import absence, standings
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.match import Match, verdict
from tournaments.rules.tournament import Tournament

DUELS_VOIDED_AT_A_TIME = 50  # in one transaction, which on SQLite holds up every player


def open_stage(desk: Desk, seeds: Sequence[PlayerId]) -> None:
    number = len(desk.state.stages) + 1
    plan = desk.state.definition.stages[number - 1]
    desk.emit(*plan.format_rules.lay_out(number, plan, seeds))


def record(desk: Desk, command: c.Record) -> None:
    waiting = {match.open_duel: match.key for match in desk.state.matches.values() if match.open_duel}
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
        leftovers = [(m.key, m.open_duel) for m in desk.state.matches.values() if m.open_duel]
        desk.emit(*(e.DuelStruck(key, duel, note) for key, duel in leftovers[:DUELS_VOIDED_AT_A_TIME]))


def open_duels(desk: Desk, command: c.OpenDuels) -> None:
    due = [match for match in wanting_duels(desk.state) if match.opens_at and match.opens_at <= desk.now]
    desk.emit(*(e.DuelAssigned(match.key, duel) for match, duel in zip(due, command.ids, strict=False)))


def wanting_duels(t: Tournament) -> list[Match]:
    if t.status != "running":
        return []
    return [match for match in t.matches.values() if match.opens_at and not match.open_duel]


def wants_pairing(t: Tournament) -> bool:
    return t.status == "running" and t.stage.plan.format_rules.wants_pairing(t)


def due_at(t: Tournament) -> datetime | None:
    """When there is next something to do, other than recording a duel that has ended."""
    if t.status == "open":
        return t.definition.starts_at
    if wants_pairing(t) or (t.cancellation and any(match.open_duel for match in t.matches.values())):
        return t.created_at  # which is to say, at once
    return min((match.opens_at for match in wanting_duels(t) if match.opens_at), default=None)


def settle(desk: Desk) -> None:
    """Draw every consequence that needs neither a new duel nor a pairing. Runs after each command."""
    t = desk.state
    while t.is_under_way:
        decided = [match for match in t.unfinished() if _resolve(desk, _with_places_filled(desk, match))]
        if absence.withdraw_absentees(desk, decided):
            continue
        format = t.stage.plan.format_rules
        if unfinished := t.unfinished():
            _call(desk, format.playable(unfinished))
            return
        if matches := format.follow_up(t):
            desk.emit(*matches)
        elif format.is_complete(t):
            _close_stage(desk)
        else:
            return


def _close_stage(desk: Desk) -> None:
    t = desk.state
    desk.emit(e.StageClosed(t.stage.number, tuple(standings.table(t, t.stage))))
    if len(t.stages) == len(t.definition.stages):
        desk.emit(e.TournamentFinished(standings.champion(t)))
    elif len(seeds := standings.next_seeds(t)) >= 2:
        open_stage(desk, seeds)
    else:
        desk.emit(e.TournamentFinished(seeds[0] if seeds else None))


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
            winner = min(match.seated, key=t.stage.seeds.index)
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
    waiting = [match for match in playable if not match.opens_at and not match.unfilled]
    desk.emit(*(e.MatchCalled(match.key, desk.now + _rest_before(t, match)) for match in waiting))


def _rest_before(t: Tournament, match: Match) -> timedelta:
    is_first = match.stage == match.round == 1 and match.bracket in (None, "winners")
    return timedelta(seconds=0 if is_first or match.duels else t.stage.plan.break_seconds)
