"""The options with which `tournament verify` and `duel verify` check signatures."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from django.core.management.base import CommandError, CommandParser

from ledger import receipts
from tournaments.imports import files
from tournaments.management.arguments import path

MAX_BYTES = 256 * 1024


class _Site(msgspec.Struct):
    public_key: str
    former_keys: list[str] = []


def add_key_and_receipts(parser: CommandParser) -> None:
    parser.add_argument(
        "--key", type=path, metavar="FILE", help="the site's public key: PEM, or a saved GET /api/v1/site"
    )
    parser.add_argument(
        "--receipt",
        type=path,
        action="append",
        default=[],
        metavar="FILE",
        help="a kept receipt that the ledger must agree with; needs --key, and can be repeated",
    )


def keys_in(file: Path | None) -> receipts.Keys:
    if not file:
        return []
    text = _text(file)
    try:
        site = msgspec.json.decode(text, type=_Site) if text.startswith("{") else _Site(text)
        return [receipts.key_in(pem) for pem in (site.public_key, *site.former_keys)]
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{file.name} is neither a key nor a saved GET /api/v1/site: {error}.") from None


def marks_in(kept: Sequence[Path], keys: receipts.Keys) -> list[receipts.Mark]:
    """What each receipt says, once its signature is checked."""
    if kept and not keys:
        raise CommandError("To check a receipt, give the site's key too, with --key.")
    marks = []
    for file in kept:
        try:
            receipt = msgspec.json.decode(_text(file), type=receipts.Receipt)
            marks.append(receipts.mark_of(receipt))
        except (ValueError, RecursionError) as error:
            raise CommandError(f"{file.name} is not a saved receipt: {error}.") from None
        receipts.require_signed(receipt, keys)
    return marks


def agreeing(marks: Sequence[receipts.Mark]) -> list[str]:
    return [
        f"It agrees with the signed receipt for event {mark.version:,} of {mark.stream}." for mark in marks
    ]


def _text(file: Path) -> str:
    return files.decode(files.read(file, MAX_BYTES), file.name).text.strip()
