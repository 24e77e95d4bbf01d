"""Check-in is a clock like any other: it stops in a gap, and the start waits for it."""

from collections.abc import Sequence
from datetime import datetime

from duels.rules import gaps
from duels.rules.span import Span
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.tournament import Tournament, evolve

_SETS_THE_START = (e.TournamentCreated, e.TournamentEdited, e.StartPostponed, e.CheckInExtended)


def window(t: Tournament) -> Span | None:
    opens_at, starts_at = t.definition.check_in_opens_at, t.definition.starts_at
    if t.status != "open" or not opens_at or not starts_at:
        return None
    return Span(max(opens_at, t.created_at), starts_at)


def give_back(desk: Desk, command: c.GiveBack) -> None:
    for gap in gaps.owed(command.gaps, desk.state.resumed_at, desk.now):
        if resumed := gaps.resumed(window(desk.state), gap):
            desk.emit(e.CheckInExtended(gap, resumed.until))


def extensions(t: Tournament, command: c.GiveBack, now: datetime) -> list[e.Event]:
    desk = Desk(t, now, frozenset())
    give_back(desk, command)
    return desk.events


def audit(history: Sequence[e.Event], times: Sequence[datetime]) -> tuple[int, str] | None:
    """The version of the first extension that is not what its gap gives, and what is wrong with it."""
    t = None
    for version, (event, at) in enumerate(zip(history, times, strict=True), start=1):
        if t and isinstance(event, e.CheckInExtended):
            expected = extensions(t, c.GiveBack((event.gap,)), at)
            if expected != [event]:
                return version, f"The ledger has {event!r}, but the rules give {expected!r}."
        if isinstance(event, _SETS_THE_START):
            t = evolve(t, event)
    return None
