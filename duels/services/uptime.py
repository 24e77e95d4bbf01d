"""When the site could be played on. Its processes keep a pulse, and a time without one is a gap."""

import logging
from contextlib import nullcontext
from datetime import datetime, timedelta
from typing import get_args

from django.conf import settings
from msgspec import Struct

from duels import selectors
from duels.models import Gap, Outage, Pulse, Role
from duels.rules import gaps
from duels.rules.duel import Duel
from duels.rules.span import Span
from ledger import clock, sql
from ledger.locks import writing

BEAT_SECONDS = 0.5  # with the sweep's second, that leaves a penalty half a second of its two
OUTAGE_REASON = "No web process could take an action."
_TOO_SOON = timedelta(seconds=0.8 * BEAT_SECONDS)  # so that many processes write no more than one
_MOVE_PULSE = "UPDATE duels_pulse SET at = ? WHERE role = ? AND at = ?"
_NOTE_SWEEP = """INSERT INTO duels_heartbeat (id, at) VALUES (1, ?)
    ON CONFLICT (id) DO UPDATE SET at = excluded.at"""
# One statement: a beat moves the pulse and records the gap in one step, so one of the two shows.
_PULSES_AND_GAPS = """SELECT role, since, until FROM duels_gap WHERE until > ?
    UNION ALL SELECT role, at, NULL FROM duels_pulse"""

logger = logging.getLogger(__name__)


class Uptime(Struct, frozen=True):
    """After `known_until` a gap may have begun. While the site is down, the gaps include that one so far."""

    gaps: tuple[Span, ...]
    known_until: datetime
    is_down: bool

    def leaves_in_doubt(self, duel: Duel, now: datetime) -> bool:
        """Whether one of its deadlines has passed in what may yet prove to be a gap."""
        return any(self.known_until < deadline <= now for deadline in duel.deadlines)


def beat(role: Role) -> None:
    """Show that this process can take an action, and record the gap if none could for a while."""
    clock.check()
    seen_at, now = selectors.pulses().get(role), clock.now()
    if seen_at is None:
        _begin(role, now)
    elif gaps.is_in_future(seen_at, now):
        forget_future()
    elif gap := gaps.between(seen_at, now):
        with writing():
            if Pulse.objects.filter(role=role, at=seen_at).update(at=now):  # only one process is the first
                _record(role, gap)
    elif now - seen_at >= _TOO_SOON:
        _write(_MOVE_PULSE, now, role, seen_at)


def note_sweep() -> None:
    _write(_NOTE_SWEEP, clock.now())


def _write(statement: str, *values: object) -> None:
    """One statement needs no transaction, except to take its turn on SQLite."""
    with nullcontext() if sql.is_postgresql() else writing():
        sql.execute(statement, sql.adapted(values))


def _begin(role: Role, now: datetime) -> None:
    """Until a site's first web process has run there are no players to lose time, and so no gaps."""
    if role == "web":
        with writing():
            Pulse.objects.bulk_create([Pulse(each, now) for each in get_args(Role)], ignore_conflicts=True)


def _record(role: Role, gap: Span) -> None:
    Gap.objects.create(role=role, since=gap.since, until=gap.until)
    if role == "web" and gap.until - gap.since > timedelta(seconds=settings.OUTAGE_SECONDS):
        Outage.objects.create(since=gap.since, until=gap.until, reason=OUTAGE_REASON, time_given_back=True)
    who = "Nobody" if role == "web" else "No bot"
    logger.warning("%s could play from %s to %s. That time is given back.", who, gap.since, gap.until)


def forget_future() -> None:
    """For a clock that has been set back. Time that was given back for its wrong reading stays given."""
    now = clock.now()
    with writing():
        Pulse.objects.filter(at__gt=now).update(at=now)
        Gap.objects.filter(until__gt=now + gaps.HICCUP).delete()
        Outage.objects.filter(until__gt=now + gaps.HICCUP, time_given_back=True).delete()
    logger.warning("The clock was set back. Any gap that would lie in the future is forgotten.")


def of_players(since: datetime, now: datetime) -> Uptime:
    return _read(since, now)["web"]


def of_duel(duel: Duel, now: datetime) -> Uptime:
    """While it is a bot's turn, a gap of the worker's counts too."""
    clocks = (*duel.running_clocks, duel.closing)
    found = _read(min((span.since for span in clocks if span), default=now), now)
    web, bots = found["web"], found["bots"]
    may_matter = bots.gaps or bots.leaves_in_doubt(duel, now)
    if may_matter and selectors.bots_turns().filter(duel_id=duel.id).exists():
        return Uptime(web.gaps + bots.gaps, min(web.known_until, bots.known_until), web.is_down)
    return web


def _read(since: datetime, now: datetime) -> dict[Role, Uptime]:
    """Plain SQL, as a sweep may ask a thousand times."""
    rows = sql.execute(_PULSES_AND_GAPS, sql.adapted([since]))
    pulses = {role: sql.read_time(at) for role, at, until in rows if not until}
    found = {}
    for role in get_args(Role):
        past = tuple(
            Span(sql.read_time(began), sql.read_time(ended))
            for of, began, ended in rows
            if of == role and ended
        )
        seen_at = min(pulses.get(role, now), now)
        going_on = gaps.between(seen_at, now)
        found[role] = Uptime((*past, going_on), now, True) if going_on else Uptime(past, seen_at, False)
    return found
