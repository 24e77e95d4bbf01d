"""A gap is a time when nobody could play. A clock stops in one, and resumes with the time it had left."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from duels.rules.span import Span

HICCUP = timedelta(seconds=5)  # a stop this short is no gap, and a clock may slip back as far


def between(seen_at: datetime, now: datetime) -> Span | None:
    return Span(seen_at, now) if now - seen_at > HICCUP else None


def is_in_future(time: datetime, now: datetime) -> bool:
    """Which shows that the clock has been set back."""
    return time > now + HICCUP


def owed(gaps: Iterable[Span], resumed_at: datetime | None, now: datetime) -> Iterator[Span]:
    """The parts that lie after `resumed_at` and are over by now: in order, and no moment twice."""
    if resumed_at and is_in_future(resumed_at, now):
        resumed_at = None
    for gap in sorted(gaps, key=lambda gap: gap.since):
        part = Span(max(gap.since, resumed_at or gap.since), min(gap.until, now))
        if part.since < part.until and not is_in_future(gap.until, now):
            resumed_at = part.until
            yield part


def resumed(clock: Span | None, gap: Span) -> Span | None:
    """The clock as it runs after the gap, or None if it was not running in it."""
    if not clock or not clock.overlaps(gap):
        return None
    return Span(clock.since, clock.until + (gap.until - max(gap.since, clock.since)))


def moved(closing: Span | None, gap: Span) -> Span | None:
    """A moment in the calendar moves only for a gap that covers it. From then on it is a clock like any."""
    if closing and gap.since < closing.since <= gap.until:
        length = gap.until - gap.since
        return Span(closing.since + length, closing.until + length)
    return resumed(closing, gap)
