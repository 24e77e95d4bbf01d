"""Which matches a command's events can have consequences for. No other match is looked at."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from tournaments.rules import events as e
from tournaments.rules.match import Match
from tournaments.rules.state import Tournament


class Affected:
    """`events` grows while the matches are gone through, and each event is looked at once."""

    def __init__(self, t: Tournament, events: Sequence[e.Event]) -> None:
        self._t, self._events, self._seen = t, events, 0

    def unfinished_matches(self) -> Iterator[Match]:
        """In their order, so each comes after those that feed it."""
        queue: list[tuple[int, str]] = []
        queued: set[str] = set()
        while True:
            news, self._seen = self._events[self._seen :], len(self._events)
            for match in self._t.matches_named({key for event in news for key in self._keys(event)} - queued):
                if not match.decided_by:
                    queued.add(match.key)
                    heappush(queue, (match.position, match.key))
            if not queue:
                return
            yield self._t.matches[heappop(queue)[1]]

    def _keys(self, event: e.Event) -> Sequence[str]:
        t = self._t
        if isinstance(event, e.MatchDecided | e.MatchRuled):
            return t.matches[event.match].leads_to
        if isinstance(event, e.MatchEvent):
            return (event.match,)
        if isinstance(event, e.PlayerWithdrew | e.PlayerDisqualified | e.PlayerFoundAbsent):
            line = t.line_of(event.player, t.stage.number)
            return line.matches if line else ()
        return ()
