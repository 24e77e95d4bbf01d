"""A tournament running itself: duels decide matches, and matches fill the places that wait for them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from duels.rules.events import Note, PlayerId
from duels.rules.span import Span
from tournaments.rules import absence, arena, calendar, forfeits, places
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.affected import Affected
from tournaments.rules.desk import Desk
from tournaments.rules.formats.format import whenever_ready
from tournaments.rules.keyed import EVERYTHING
from tournaments.rules.match import Match, verdict
from tournaments.rules.tournament import Tournament

DUELS_VOIDED_AT_A_TIME = 50  # in one transaction, which on SQLite holds up every player
WAS_VOIDED = Note("The duel was voided.")
HIT_BY_OUTAGE = Note("A clock ran out across an outage.")
HIT_BY_PAUSE = Note("A start window ran out across a pause.")
DECIDED_WITHOUT_IT = Note("The match was decided without it.")


def open_stage(desk: Desk, seeds: Sequence[PlayerId]) -> None:
    number = len(desk.state.stages) + 1
    plan = desk.state.definition.stages[number - 1]
    from_entries = plan.format_rules.lay_out_first if number == 1 else None
    desk.emit(
        *(from_entries(desk.state, seeds) if from_entries else plan.format_rules.lay_out(number, plan, seeds))
    )
    calendar.time_stage(desk)


def record(desk: Desk, command: c.Record) -> None:
    matches = desk.state.matches_given(report.duel for report in command.reports)
    waiting = {duel: match.key for match in matches for duel in match.open_duels}
    for report in command.reports:
        if key := waiting.pop(report.duel, None):
            if report.hash:
                desk.emit(e.DuelReported(report.duel, report.version, report.hash))
            calendar.follow_duel(desk, desk.state.matches[key], report.closes_at)
            if why := _why_replayed(desk, report):
                desk.emit(e.DuelStruck(key, report.duel, why))
            elif report.scores:
                desk.emit(e.DuelRecorded(key, report.duel, report.scores))


def _why_replayed(desk: Desk, report: c.DuelReport) -> Note | None:
    t = desk.state
    pauses = [*t.pauses, *([Span(t.paused_at, desk.now)] if t.paused_at else [])]
    if report.scores is None:
        return WAS_VOIDED
    if report.hit_by_outage:
        return HIT_BY_OUTAGE
    if report.missed and any(report.missed.overlaps(pause) for pause in pauses):
        return HIT_BY_PAUSE
    return None


def pair_round(desk: Desk, command: c.PairRound) -> None:
    if wants_pairing(desk.state):
        format = desk.state.stage.plan.format_rules
        if matches := format.pair(desk.state):
            desk.emit(*(format.if_as_good(desk.state, command.preferred, matches) or matches))
        else:
            _close_stage(desk)


def void_leftovers(desk: Desk, command: c.VoidLeftovers) -> None:
    if note := desk.state.cancellation:
        leftovers = desk.state.matches_that_are("playing", slice(DUELS_VOIDED_AT_A_TIME))
        desk.emit(*(e.DuelStruck(match.key, duel, note) for match in leftovers for duel in match.open_duels))


def open_duels(desk: Desk, command: c.OpenDuels) -> None:
    t, ids = desk.state, list(reversed(command.ids))
    for match in wanting_duels(t, slice(command.most_matches or len(ids))):
        most = t.stage.plan_of(match).duels if t.stage.plan.round_seconds else 1
        if not match.opens_at or desk.now < match.opens_at or len(ids) < most:
            return
        calendar.schedule(desk, match, command.site)
        desk.emit(*[e.DuelAssigned(match.key, ids.pop()) for _ in range(t.matches[match.key].duels_wanted)])


def wanting_duels(t: Tournament, part: slice = EVERYTHING) -> list[Match]:
    """The one that is due first comes first."""
    return t.matches_that_are("called", part) if t.status == "running" else []


def wants_pairing(t: Tournament) -> bool:
    return t.status == "running" and t.stage.plan.format_rules.wants_pairing(t)


def due_at(t: Tournament) -> datetime | None:
    """When there is next something to do, other than recording a duel that has ended."""
    if t.status == "open":
        return t.created_at if t.awaits_roster else t.definition.starts_at
    if moment := arena.due_at(t):
        return moment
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
            _call(desk, whenever_ready(t) if t.stage.plan.round_seconds else format.playable(t))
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
    has_closed = match.closes_at is not None and match.closes_at <= desk.now and not match.open_duel
    if match.results and (decided := verdict(match, t.stage.plan_of(match), has_closed=has_closed)):
        winner, how = decided
        if how == "seed":
            winner = min(match.seated, key=lambda player: t.lines[match.stage, player].seed)
    elif t.stage.plan.is_arena:
        desk.emit(*([] if match.open_duel else [e.MatchAnnulled(match.key)]))
        return False
    else:
        present = [player for player in match.seated if t.is_in(player)]
        if len(present) == 2:
            return False
        winner, how = (present[0] if present else None), ("forfeit" if len(match.seated) == 2 else "bye")
    desk.let_go_of_open_duel(match, DECIDED_WITHOUT_IT)
    desk.emit(e.MatchDecided(match.key, winner, how))
    return True


def _call(desk: Desk, playable: Iterable[Match]) -> None:
    desk.emit(*(e.MatchCalled(match.key, _opening(desk.state, match, desk.now)) for match in playable))


def _opening(t: Tournament, match: Match, now: datetime) -> datetime:
    if dates := calendar.dates_of(t, match):
        return max(now, dates.since)
    is_first = match.stage == match.round == 1 and match.bracket in (None, "winners")
    return now + timedelta(seconds=0 if is_first or match.duels else t.stage.plan.break_seconds)
