"""How many streams one process holds open."""

import resource

from django.conf import settings

from duels.rules.refusals import Refusal

MAX_STREAMS = 10_000
MAX_STREAMS_PER_ADDRESS = 1_000  # a club of 100, each with all of a browser's six connections, and to spare


class TooManyStreams(Refusal):
    retry_after = 5

    def __init__(self, who: str) -> None:
        super().__init__("rate_limited", f"{who} has too many streams open. Close some, or try again later.")


def require_room(*, in_all: int, from_address: int) -> None:
    if in_all >= _capacity():
        raise TooManyStreams("This server")
    if settings.RATE_LIMITS and from_address >= MAX_STREAMS_PER_ADDRESS:
        raise TooManyStreams("Your address")


def _capacity() -> int:
    """Each stream is an open file, and watchers must leave some for players."""
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return MAX_STREAMS if files == resource.RLIM_INFINITY else min(MAX_STREAMS, files * 3 // 4)
