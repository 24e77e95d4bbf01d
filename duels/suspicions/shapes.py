"""Suspicions and reports as the API and `duelctl` give them."""

from msgspec import Struct

from duels.shapes import Time
from duels.strategy.findings import Kind


class Suspicion(Struct):
    """`player` is who gains. `accomplice` is the account that loses to them, or leaves its seat."""

    id: int
    player: str
    kind: Kind
    accomplice: str | None
    evidence: str
    duels: list[str]


class Report(Struct):
    id: int
    duel: str
    reporter: str
    at: Time
    text: str


class Reported(Struct):
    """Unless it `is_new`, the player's earlier report stands as it was."""

    duel: str
    at: Time
    is_new: bool
