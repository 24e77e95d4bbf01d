from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.core.management.base import CommandError, CommandParser
from msgspec import Struct

from duels.logbook import entries as log
from duels.logbook.models import LogEntry
from duels.logbook.references import Reader
from duels.management.base import DuelsCommand

MAX_LIMIT = 10_000
SENTENCES_PRINTED = 10


class Line(Struct):
    """`by` is null for the command line."""

    id: int
    at: datetime
    by: str | None
    title: str
    about: str
    what: list[str]
    reason: str


class Command(DuelsCommand):
    help = "Print what operators have done, newest first: who, when, what and why."
    example = "log\nlog ada --limit 200"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "search", nargs="?", default="", metavar="SEARCH", help="part of a name, an id or a word"
        )
        parser.add_argument("--limit", type=int, default=50, metavar="N", help="default: %(default)s")
        parser.add_argument("--before", type=int, metavar="NUMBER", help="only entries older than this one")

    def run(self, *, search: str, limit: int, before: int | None, **_: Any) -> None:
        if not 1 <= limit <= MAX_LIMIT:
            raise CommandError(f"--limit must be from 1 to {MAX_LIMIT:,}.")
        found = log.search(search) if before is None else log.search(search).filter(id__lt=before)
        entries = list(found[: limit + 1])
        reader = Reader(text for entry in entries for text in (entry.about, entry.what, entry.reason))
        lines = [_line(entry, reader) for entry in entries[:limit]]
        more = [f"For older entries, add --before {lines[-1].id}."] if len(entries) > limit else []
        self.show(
            lines, *([text for line in lines for text in _as_text(line)] or ["Nothing was found."]), *more
        )


def _line(entry: LogEntry, reader: Reader) -> Line:
    about, what, reason = map(reader.plain, (entry.about, entry.what, entry.reason))
    by = entry.by.username if entry.by else None
    return Line(entry.pk, entry.at, by, entry.title, about, what.split("\n"), reason)


def _as_text(line: Line) -> Iterator[str]:
    title = f"{line.title}: {line.about}" if line.about else line.title
    yield f"{line.id}. {line.at:%Y-%m-%d %H:%M:%S} UTC, by {line.by or 'the command line'}. {title}"
    yield from (f"    {sentence}" for sentence in line.what[:SENTENCES_PRINTED])
    if more := len(line.what[SENTENCES_PRINTED:]):
        yield f"    And {more:,} more. --json prints them all."
    yield from [f"    Why: {line.reason}"] if line.reason else []
    yield ""
