"""A league's calendar: with `round_seconds`, every round has its dates from the start of the stage."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from duels.rules import gaps
from duels.rules.settings import Rules
from duels.rules.span import Span
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.match import Match
from tournaments.rules.state import Stage, Tournament

DAY_SECONDS = 86_400
LATE_BY_AT_MOST = 0.01  # of a round or an arena, for a start that still counts as the planned one


def time_stage(desk: Desk) -> None:
    """As it opens. The worker is always a little late, and the dates should be the announced ones."""
    t, plan = desk.state, desk.state.stage.plan
    if seconds := plan.round_seconds or plan.duration_seconds:
        planned = t.definition.starts_at if t.stage.number == 1 else None
        slack = max(gaps.HICCUP, timedelta(seconds=LATE_BY_AT_MOST * seconds))
        on_time = planned if planned and planned <= desk.now <= planned + slack else None
        desk.emit(e.StageTimed(t.stage.number, on_time or desk.now))


def dates_of(t: Tournament, match: Match) -> Span | None:
    """When it opens and closes. None outside a league."""
    stage = t.stages[match.stage - 1]
    if not stage.plan.round_seconds:
        return None
    dates = dates_of_round(t, stage, stage.plan.format_rules.place_in_calendar(match))
    return Span(dates.since, match.closes_at or dates.until)


def dates_of_round(t: Tournament, stage: Stage, number: int) -> Span:
    return Span(_after(t, stage, number - 1), _after(t, stage, number))


def _after(t: Tournament, stage: Stage, rounds: int) -> datetime:
    assert stage.starts_at
    assert stage.plan.round_seconds
    keeps_local_time = rounds and stage.plan.round_seconds % DAY_SECONDS == 0
    zone = ZoneInfo(t.definition.timezone) if t.definition.timezone and keeps_local_time else UTC
    later = stage.starts_at.astimezone(zone) + timedelta(seconds=rounds * stage.plan.round_seconds)
    return later.astimezone(UTC)


def schedule(desk: Desk, match: Match, site: Rules) -> None:
    """Before duels open for it. One whose round is over, as after a void, gets a round's length from now."""
    t, dates = desk.state, dates_of(desk.state, match)
    if not dates or (match.closes_at and desk.now < match.closes_at):
        return
    plan, rules = t.stage.plan_of(match), t.definition.duel_rules(site)
    afresh = desk.now + timedelta(seconds=plan.round_seconds or 0)
    if_left_at_once = rules.starting_points - rules.hands * rules.penalty
    closes_at = dates.until if desk.now < dates.until else afresh
    if site != t.site_rules:
        desk.emit(e.SiteRulesRead(site))
    desk.emit(e.MatchScheduled(match.key, closes_at, plan.duels, if_left_at_once))


def follow_duel(desk: Desk, match: Match, closes_at: datetime | None) -> None:
    """A gap or an operator moves a duel's closing. The match learns of it with the result."""
    if match.closes_at and match.missed_score is not None and closes_at and closes_at > match.closes_at:
        desk.emit(e.MatchScheduled(match.key, closes_at, match.together, match.missed_score))
