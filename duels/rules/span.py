"""A stretch of time: a game's clock, a start window, an outage."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Struct


class Span(Struct, frozen=True):
    since: datetime
    until: datetime

    def overlaps(self, other: "Span") -> bool:
        return self.since < other.until and other.since < self.until

    def extended(self, seconds: int) -> "Span":
        return Span(self.since, self.until + timedelta(seconds=seconds))


def seconds_from(since: datetime, seconds: int) -> Span:
    return Span(since, since + timedelta(seconds=seconds))


def is_zone(name: object) -> bool:
    try:
        return isinstance(name, str) and bool(ZoneInfo(name))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return False
