"""Times when the server could not be played on. A clock that ran out across one counts against nobody."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from duels import selectors
from duels.models import Outage
from duels.rules.span import Span


def gap_since(swept_at: datetime | None, now: datetime) -> Span | None:
    is_stale = swept_at and now - swept_at > timedelta(seconds=settings.OUTAGE_SECONDS)
    return Span(swept_at, now) if swept_at and is_stale else None


def ongoing() -> Span | None:
    """A gap that the sweep will record when it is back."""
    return gap_since(selectors.last_sweep(), timezone.now())


def overlap(clocks: Sequence[Span]) -> bool:
    if not clocks:
        return False
    # The heartbeat is read first: the sweep renews it and records the gap in one step, so one of them shows.
    gap = ongoing()
    return any(
        (gap and gap.overlaps(clock))
        or Outage.objects.filter(since__lt=clock.until, until__gt=clock.since).exists()
        for clock in clocks
    )
