"""The lobby as a subject of live streams. Its event says only that something has changed."""

import time
from collections.abc import Mapping, Sequence

from duels.services import players
from duels.web.live.hub import hub
from duels.web.live.sources import EventsByViewer, Source, Subject, event
from tournaments import selectors, shapes

LOOK_SECONDS = 1
READERS_A_SECOND = 20


class Pacer:
    """Everyone who is told of a change asks for a page. So the more there are, the less often it tells."""

    def __init__(self) -> None:
        self._stamp: object = None
        self._next_look_at = 0.0

    def stamps(self, ids: Sequence[str]) -> dict[str, object]:
        now = time.monotonic()
        if now >= self._next_look_at:
            before, self._stamp = self._stamp, (selectors.lobby_stamp(), players.last_rename())
            self._next_look_at = now + (LOOK_SECONDS if self._stamp == before else _seconds_for_all())
        return dict.fromkeys(ids, self._stamp)


def _seconds_for_all() -> int:
    return max(LOOK_SECONDS, -(-hub.audience(LOBBY) // READERS_A_SECOND))


def _events_of(stamps: Mapping[str, object]) -> dict[str, EventsByViewer]:
    change = shapes.LobbyChange(within_seconds=_seconds_for_all())
    return {id: {None: [event("lobby", change, mark=stamp)]} for id, stamp in stamps.items()}


LOBBY = Subject(Source(Pacer().stamps, _events_of, keeps_seconds=0, is_slow=True), "lobby")
EVENTS = {"lobby": shapes.LobbyChange}
