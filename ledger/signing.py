"""The site's key, and the receipts that it signs. The key is in the database, so all machines share it."""

import secrets

from ledger import clock, heads, receipts, store
from ledger.locks import lock_name, writing
from ledger.models import SigningKey, Stream
from ledger.receipts import Mark, Receipt


def receipt(stream: str) -> Receipt:
    """For the last event or, while the stream is sealed, for the first, which tells nothing of the rest."""
    head = Stream.objects.get(id=stream)
    last = store.read_records(stream, limit=1)[0] if heads.may_be_sealed(head) else head
    return receipts.sign(Mark(stream, last.version, last.hash), bytes.fromhex(key().secret))


def key() -> SigningKey:
    """It is made when first needed."""
    if not (found := _latest()):
        with writing():
            lock_name("signing key")
            found = _latest() or _make(1)
    return found


def former_keys() -> list[SigningKey]:
    return list(SigningKey.objects.filter(secret="").order_by("-number"))


def replace_key() -> None:
    with writing():
        lock_name("signing key")
        number = key().number + 1
        SigningKey.objects.update(secret="")
        _make(number)


def _latest() -> SigningKey | None:
    return SigningKey.objects.order_by("number").last()


def _make(number: int) -> SigningKey:
    secret = secrets.token_bytes(32)
    public = receipts.public_pem(secret)
    return SigningKey.objects.create(number=number, public=public, secret=secret.hex(), made_at=clock.now())
