"""The poller's work in the database, which all runs in one thread."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple, TypeVar

from django.db import Error as DatabaseError

from duels.web.live.feeds import Feeds, advance
from duels.web.live.sources import EventsByViewer, Source
from ledger.locks import reading

BATCH = 1_000
Item = TypeVar("Item")
logger = logging.getLogger(__name__)


class Reading(NamedTuple):
    stamp: Any = None
    at: float = 0
    feeds: Feeds = {}


def read(source: Source, known: Mapping[Any, Reading], newly_watched: Set[Any]) -> dict[Any, Reading]:
    """New readings of whatever has changed, or is too old for a newcomer."""
    now, found = time.monotonic(), {}
    for ids in _batches(list(known)):
        with reading():
            stale = {
                id: stamp
                for id, stamp in source.stamps(ids).items()
                if stamp != known[id].stamp
                or (id in newly_watched and now - known[id].at >= source.keeps_seconds)
            }
            events = _events_of(source, stale) if stale else {}
        for id, stamp in stale.items():
            feeds = advance(known[id].feeds, events[id]) if id in events else known[id].feeds
            found[id] = Reading(stamp, now, feeds)
    return found


def _events_of(source: Source, stamps: Mapping[Any, Any]) -> Mapping[Any, EventsByViewer]:
    """One that cannot be drawn is left out, and is tried again when it next changes."""
    try:
        return source.events(stamps)
    except DatabaseError:
        raise
    except Exception:
        if len(stamps) == 1:
            logger.exception("Cannot show %s to its watchers.", *stamps)
            return {}
    return {id: made for one in stamps for id, made in _events_of(source, {one: stamps[one]}).items()}


def _batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
