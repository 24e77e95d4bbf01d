"""All that an audit needs of a duel that is over. It is small, since there may be half a million."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache

from msgspec import Struct

from duels.rules import events as duel_events
from duels.rules.duel import Duel, evolve
from duels.rules.events import PlayerId
from duels.rules.settings import Rules
from tournaments.rules.commands import DuelReport

# An outcome follows from a duel's other events, which are few.
PLAY = (duel_events.HandEvent, duel_events.HandStarted, duel_events.ActionTaken)


class Outcome(Struct, frozen=True, gc=False):
    """`reports` has one for each event from the duel's end on, since a void can follow it."""

    tournament: str | None
    players: tuple[PlayerId, ...]
    rules: Rules
    opened_at: datetime
    in_arena: bool
    reports: tuple[DuelReport, ...]
    has_clock_run_out: bool
    voided_at: datetime | None

    def report_at(self, version: int | None) -> DuelReport:
        """Or the first, if the duel was not over at that version."""
        return next((report for report in self.reports if report.version == version), self.reports[0])


Outcomes = Mapping[str, Outcome]


def report_of(duel: Duel, version: int, hash: str) -> DuelReport:
    scores = None
    if duel.status == "finished":
        first, second = duel.players
        scores = duel.score_of(first), duel.score_of(second)
    missed = duel.no_shows[0].window if duel.no_shows else None
    closes_at = duel.closing.until if duel.closing else None
    return DuelReport(duel.id, scores, missed, closes_at=closes_at, version=version, hash=hash)


def outcome_of(ledger: Iterable[tuple[duel_events.Event, int, datetime, str]]) -> Outcome | None:
    """From each event, its version, time and hash. `PLAY` may be left out. None if the duel is not over."""
    duel, reports, voided_at = None, [], None
    for event, version, at, hash in ledger:
        duel = evolve(duel, event)
        if isinstance(event, duel_events.DuelVoided):
            voided_at = at
        if duel.server_seed:
            reports.append(report_of(duel, version, hash))
    if not duel or not reports:
        return None
    opening = (duel.tournament, duel.players, _shared(duel.rules), duel.opened_at, duel.in_arena)
    return Outcome(*opening, tuple(reports), bool(duel.clocks_run_out), voided_at)


@lru_cache(maxsize=16)
def _shared(rules: Rules) -> Rules:
    return rules
