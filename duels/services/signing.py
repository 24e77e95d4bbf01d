"""Replacing the key that signs receipts."""

from duels.players.models import Player
from duels.services.operations import operation
from ledger import signing


def replace_key(*, by: Player | None, reason: str = "") -> None:
    with operation("Replace the signing key", by, reason) as op:
        op.say("A new key signs all receipts from now on. The old one's secret is destroyed.")
        op.say("Its public half stays listed, so that its receipts can still be checked.")
        op.write(signing.replace_key)
