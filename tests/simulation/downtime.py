"""The gaps as the simulation made them, kept apart from those that the server recorded."""

from datetime import timedelta

from django.utils import timezone

from duels.rules.gaps import HICCUP
from duels.rules.span import Span

MAX_SLIP = timedelta(seconds=2)  # how far the clock goes back, other than in a step


class Downtime:
    def __init__(self):
        self._seen_at, self._gaps, self._stepped_back_from = {}, {"web": [], "bots": []}, []

    def saw(self, role):
        now = timezone.now()
        since, self._seen_at[role] = self._seen_at.get(role, now), now
        # A gap across that moment is taken for a part of the one that the step forward made.
        is_mistaken = any(since - HICCUP < time <= now + HICCUP for time in self._stepped_back_from)
        if now - since > HICCUP + MAX_SLIP and not is_mistaken:
            # A person's request can end a bot's clock before the worker is known to be down.
            self._gaps[role].append(Span(since + (HICCUP if role == "bots" else MAX_SLIP), now))

    def step_back(self, seconds):
        """What lies in the future is lived again."""
        self._stepped_back_from.append(timezone.now())
        now = timezone.now() - timedelta(seconds=seconds)
        self._gaps = {role: [gap for gap in gaps if gap.until <= now] for role, gaps in self._gaps.items()}
        self._seen_at = {}

    def covers(self, moment):
        return any(gap.since < moment < gap.until - MAX_SLIP for gap in self._gaps["web"])

    def usable_seconds(self, clock, *, is_bot=False):
        usable, reached = clock.until - clock.since, clock.since
        for gap in sorted(self._gaps["web"] + is_bot * self._gaps["bots"], key=lambda gap: gap.since):
            if (until := min(gap.until, clock.until)) > (since := max(gap.since, reached)):
                usable, reached = usable - (until - since), until
        return (usable + MAX_SLIP).total_seconds()
