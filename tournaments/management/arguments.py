"""Arguments that several commands share."""

from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from duels.rules.refusals import Invalid
from tournaments.imports import files
from tournaments.rules.reading import instant


def time(text: str) -> datetime:
    if moment := instant(text):
        return moment
    raise ArgumentTypeError(f"{text!r} is not a time with its offset, such as 2027-01-08T20:00+01:00")


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2027-01-08") from None


def path(text: str) -> Path:
    if not text:  # as from an unset variable. Path would take it for the current folder
        raise ArgumentTypeError("the file's name is empty")
    return Path(text)


@contextmanager
def definition(file: Path) -> Iterator[Any]:
    """A file's fields. If they are refused, each bad one gets its own line."""
    try:
        yield files.read_definition(file)
    except Invalid as error:
        raise CommandError("\n".join(f"{field}: {why}" for field, why in error.errors.items())) from error


def add_file(parser: CommandParser, help: str = "a JSON or TOML definition") -> None:
    parser.add_argument("file", type=path, metavar="FILE", help=help)


def add_reason(parser: CommandParser, *, required: bool) -> None:
    parser.add_argument(
        "--reason", required=required, default="", help="why; it is public, and kept for ever"
    )


def add_private_reason(parser: CommandParser) -> None:
    parser.add_argument("--reason", default="", help="why; it is kept in the log, which only operators see")


def add_cascade(parser: CommandParser) -> None:
    parser.add_argument("--cascade", action="store_true", help="also void later play that depends on this")
