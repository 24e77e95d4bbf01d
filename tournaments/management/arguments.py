"""Arguments that several commands share."""

from argparse import ArgumentTypeError
from datetime import datetime

from django.core.management.base import CommandParser

from tournaments.rules.reading import instant


def time(text: str) -> datetime:
    if moment := instant(text):
        return moment
    raise ArgumentTypeError(f"{text!r} is not a time with its offset, such as 2027-01-08T20:00+01:00")


def add_reason(parser: CommandParser, *, required: bool) -> None:
    parser.add_argument(
        "--reason", required=required, default="", help="why; it is public, and kept for ever"
    )


def add_cascade(parser: CommandParser) -> None:
    parser.add_argument("--cascade", action="store_true", help="also void later play that depends on this")
