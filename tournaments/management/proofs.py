"""The options with which `tournament verify` and `duel verify` check signatures."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from django.core.management.base import CommandError, CommandParser

from duels.rules.refusals import Refusal
from ledger import receipts
from tournaments.imports import files
from tournaments.management.arguments import path
from tournaments.proof import reading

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
        help="a kept receipt or proof file that it must agree with; needs --key, and can be repeated",
    )


class Signatures:
    """`kept` is what the kept receipts say. `warnings` names all that a replaced key has signed."""

    def __init__(self, key: Path | None, kept: Sequence[Path]) -> None:
        if kept and not key:
            raise CommandError("To check a receipt, give the site's key too, with --key.")
        self._keys = _keys_in(key) if key else []
        self.warnings: list[str] = []
        self.kept = [self.require_signed(_receipt_in(file), file) for file in kept]

    def require_signed(self, receipt: receipts.Receipt, file: Path) -> receipts.Mark:
        signer = receipts.signer(receipt, self._keys)
        if signer is None:
            raise CommandError(
                f"{file.name} was not signed with that key. It is forged or from another site, unless the "
                "site has replaced its key: then a new GET /api/v1/site lists both."
            )
        if signer:
            self.warnings.append(
                f"Warning: {file.name} was signed with a key that the site has replaced. If that key leaked, "
                "the signature counts only if it is known to be from before the leak."
            )
        return receipts.mark_of(receipt)

    def remarks(self) -> list[str]:
        agreed = (
            f"It agrees with the signed receipt for event {m.version:,} of {m.stream}." for m in self.kept
        )
        return [*agreed, *self.warnings]


def _keys_in(file: Path) -> receipts.Keys:
    """The present one first."""
    text = files.decode(files.read(file, MAX_BYTES), file.name).text.strip()
    try:
        site = msgspec.json.decode(text, type=_Site) if text.startswith("{") else _Site(text)
        return [receipts.key_in(pem) for pem in (site.public_key, *site.former_keys)]
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{file.name} is neither a key nor a saved GET /api/v1/site: {error}.") from None


def _receipt_in(file: Path) -> receipts.Receipt:
    """An earlier proof file will do, since it begins with one."""
    with suppress(Refusal), reading.opened(file) as proof:
        return proof.header.receipt
    text = files.decode(files.read(file, MAX_BYTES), file.name).text
    try:
        receipt = msgspec.json.decode(text, type=receipts.Receipt)
        receipts.mark_of(receipt)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{file.name} is not a saved receipt: {error}.") from None
    return receipt
