"""The file is JSON lines: a header, the tournament's events, each duel's events, names, and an end.

Every later release must read it, so never rename a field. Any change raises VERSION.
"""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from ledger.chain import ID_PATTERN
from ledger.receipts import Receipt

FORMAT = "blackjack-duels proof"
VERSION = 1


class Label(Struct):
    """The part of the header that is the same in every version."""

    format: str
    version: int


class Header(Label):
    """The receipt is for the tournament's last event in the file."""

    receipt: Receipt
    restored_at: list[datetime]  # since the tournament was made


class Event(Struct, gc=False):
    stream: Annotated[str, Meta(pattern=rf"^{ID_PATTERN}\Z")]
    version: int
    type: str
    at: str
    data: dict[str, Any]
    hash: str


class Names(Struct):
    """The last of these has `end`, so that a file cut at the end of a line is seen to be cut."""

    players: dict[int, str]
    end: bool
