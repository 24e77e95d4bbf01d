"""An arena's course: answered duels become matches, it ends, and its last first games lapse.

Giving a seat is no command of the tournament's, so that players never wait for its lock. See `seating`.
"""

from collections.abc import Iterable
from datetime import datetime

from duels.rules import gaps
from duels.rules.span import Span
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules import keyed
from tournaments.rules.desk import Desk
from tournaments.rules.state import ArenaStatus, Tournament


def status(t: Tournament) -> ArenaStatus | None:
    """None unless its present stage is an arena."""
    return t.stage.arena if t.stages else None


def due_at(t: Tournament) -> datetime | None:
    """Once it has ended the worker keeps looking, since only the duels know when it is cleared."""
    if status(t) == "open":
        return t.created_at if t.status == "cancelled" else t.stage.ends_at
    return t.created_at if status(t) == "ended" else None


def extensions(t: Tournament, known: Iterable[Span], now: datetime) -> list[e.ArenaExtended]:
    """For each of these gaps that covers its end."""
    assert t.stage.ends_at
    end, found = Span(t.stage.ends_at, t.stage.ends_at), []
    for gap in gaps.owed(known, None, now):
        if later := gaps.moved(end, gap):
            end = later
            found.append(e.ArenaExtended(gap, end.until))
    return found


def add_answers(desk: Desk, command: c.AddAnswers) -> None:
    t = desk.state
    keyed.load(t.assignments, (answer.duel for answer in command.answers))
    t.lines_of((player for answer in command.answers for player in answer.players), stage=1)  # in one query
    for answer in command.answers:
        if answer.duel not in t.assignments:
            key = f"s1m{t.match_count + 1}"
            desk.emit(e.MatchMade(key, 1, 1, answer.players), e.MatchCalled(key, desk.now))
            desk.emit(e.DuelAssigned(key, answer.duel))


def end(desk: Desk, command: c.EndArena) -> None:
    t = desk.state
    if status(t) != "open":
        return
    if t.is_under_way:
        desk.emit(*extensions(t, command.gaps, desk.now))
    if t.status == "cancelled" or (t.stage.ends_at and t.stage.ends_at <= desk.now):
        desk.emit(e.ArenaEnded())


def clear(desk: Desk, command: c.ClearArena) -> None:
    if status(desk.state) == "ended":
        desk.emit(e.ArenaCleared())
