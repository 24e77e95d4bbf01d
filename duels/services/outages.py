"""Times when the server could not be played on. A clock that ran out across one counts against nobody."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from duels import selectors
from duels.rules.span import Span
from ledger import sql

# One statement: the sweep renews its heartbeat and records the gap in one step, so one of the two shows.
_OVERLAP = """SELECT 1 FROM duels_outage WHERE since < ? AND until > ?
    UNION ALL SELECT 1 FROM duels_heartbeat WHERE at < ? AND at < ?"""


def gap_since(swept_at: datetime | None, now: datetime) -> Span | None:
    is_stale = swept_at and now - swept_at > timedelta(seconds=settings.OUTAGE_SECONDS)
    return Span(swept_at, now) if swept_at and is_stale else None


def ongoing() -> Span | None:
    """A gap that the sweep will record when it is back."""
    return gap_since(selectors.last_sweep(), timezone.now())


def overlap(clocks: Sequence[Span]) -> bool:
    """With an outage that is recorded or still going on. Plain SQL, as a sweep may ask a thousand times."""
    stale = timezone.now() - timedelta(seconds=settings.OUTAGE_SECONDS)
    times = ([clock.until, clock.since, clock.until, stale] for clock in clocks)
    return any(sql.execute(_OVERLAP, sql.adapted(parameters)) for parameters in times)
