"""Receipts: the site's signature on one event's hash, and so on all before it. They need no database."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

import msgspec
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ledger.chain import ID_PATTERN, Fault, Record, canonical

Keys = Sequence[Ed25519PublicKey]


class Mark(msgspec.Struct, frozen=True, gc=False):
    stream: Annotated[str, msgspec.Meta(pattern=rf"^{ID_PATTERN}\Z")]
    version: Annotated[int, msgspec.Meta(ge=1, lt=2**31)]
    hash: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]


class Receipt(msgspec.Struct, frozen=True):
    """`message` is JSON text with `stream`, `version` and `hash`. `signature` is Ed25519, in base64."""

    message: str
    signature: str


def sign(mark: Mark, secret: bytes) -> Receipt:
    message = canonical(mark)
    signature = Ed25519PrivateKey.from_private_bytes(secret).sign(message.encode())
    return Receipt(message, base64.b64encode(signature).decode())


def public_pem(secret: bytes) -> str:
    key = Ed25519PrivateKey.from_private_bytes(secret).public_key()
    return key.public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    ).decode()


def key_in(pem: str) -> Ed25519PublicKey:
    with suppress(ValueError, UnsupportedAlgorithm):
        if isinstance(key := serialization.load_pem_public_key(pem.encode()), Ed25519PublicKey):
            return key
    raise ValueError("it holds no Ed25519 public key")


def mark_of(receipt: Receipt) -> Mark:
    """What it says, whoever has signed it. Raises a ValueError if it says nothing."""
    return msgspec.json.decode(receipt.message, type=Mark)


def signer(receipt: Receipt, keys: Keys) -> int | None:
    """Which of the keys signed it, if any."""
    for index, key in enumerate(keys):
        with suppress(InvalidSignature, ValueError):
            key.verify(base64.b64decode(receipt.signature, validate=True), receipt.message.encode())
            return index
    return None


def require_kept(mark: Mark, records: Sequence[Record]) -> None:
    """That these records of its stream, whose chain is sound, still have the receipt's event."""
    if len(records) < mark.version:
        why = "The file lacks the receipt's event. Either the file is older, or history was cut."
        raise Fault(mark.stream, mark.version, why)
    if records[mark.version - 1].hash != mark.hash:
        raise Fault(
            mark.stream, mark.version, "The hash is not the receipt's: history up to here was rewritten."
        )
