"""Fixtures in the iCalendar format. Its times are in UTC, which a calendar shows in its owner's zone."""

from collections.abc import Iterable
from datetime import timedelta

import icalendar
from django.conf import settings
from django.utils.translation import gettext as _

from duels.players.models import Player
from ledger import clock
from tournaments.selectors.fixtures import Fixture

REMINDER = timedelta(days=1)  # before the deadline of a match that is open for longer
REFRESH = timedelta(hours=1)


def calendar(player: Player, titled: Iterable[tuple[Fixture, str]]) -> bytes:
    feed = icalendar.Calendar()
    feed.add("version", "2.0")
    feed.add("prodid", "-//blackjack-duels//fixtures//EN")
    feed.add("x-wr-calname", _("Fixtures of %(name)s") % {"name": player.username})
    feed.add("refresh-interval", REFRESH, {"value": "DURATION"})
    for fixture, title in titled:
        feed.add_component(_event(player, fixture, f"{fixture.name}: {title}"))
    return bytes(feed.to_ical())


def _event(player: Player, fixture: Fixture, summary: str) -> icalendar.Event:
    event = icalendar.Event()
    event.add("uid", f"{fixture.id}-{player.pk}@blackjack-duels")
    event.add("summary", summary)
    event.add("url", f"{settings.PUBLIC_URL}/tournaments/{fixture.tournament}")
    event.add("transp", "TRANSPARENT")  # a round of a week does not make anyone busy for a week
    event.add("dtstamp", clock.now())
    event.add("dtstart", fixture.opens_at)
    if fixture.closes_at:
        event.add("dtend", fixture.closes_at)
        is_to_play = fixture.duels or not fixture.is_open
        if is_to_play and fixture.closes_at - fixture.opens_at > REMINDER:
            event.add_component(_reminder(summary))
    return event


def _reminder(summary: str) -> icalendar.Alarm:
    alarm = icalendar.Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", summary)
    alarm.add("trigger", -REMINDER, {"related": "END"})
    return alarm
