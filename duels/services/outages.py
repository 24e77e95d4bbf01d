"""Outages whose time could not be given back. What a clock decided across one is replayed or unrated."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings

from duels import selectors
from duels.logbook import references
from duels.models import Gap, Outage
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.rules.span import Span
from duels.services.operations import operation
from ledger import clock, sql

_OVERLAP = "SELECT 1 FROM duels_outage WHERE since < ? AND until > ? AND NOT time_given_back"


def gap_since(swept_at: datetime | None, now: datetime) -> Span | None:
    """If it is long enough to be listed as an outage."""
    is_stale = swept_at and now - swept_at > timedelta(seconds=settings.OUTAGE_SECONDS)
    return Span(swept_at, now) if swept_at and is_stale else None


def ongoing() -> Span | None:
    """One that will be listed when a web process is back."""
    return gap_since(selectors.pulses().get("web"), clock.now())


def overlap(clocks: Sequence[Span]) -> bool:
    """Plain SQL, as a sweep may ask a thousand times."""
    return any(sql.execute(_OVERLAP, sql.adapted([span.until, span.since])) for span in clocks)


def withdraw(*, outage_id: int, by: Player | None, reason: str = "") -> None:
    with operation("Withdraw an outage", by, reason) as op:
        outage = Outage.objects.filter(id=outage_id).first()
        if not outage:
            raise Refusal("not_found", f"There is no outage {outage_id}. Check the id in the list.")
        span = f"from {references.to_time(outage.since)} to {references.to_time(outage.until)}"
        op.say(f"The outage {span} is removed, and counts for nothing from now on.")
        op.say("Time that was given back for it stays given, and duels that it voided or unrated stay so.")
        op.write(Gap.objects.filter(since=outage.since, until=outage.until).delete)
        op.write(outage.delete)
