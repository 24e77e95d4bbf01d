"""A POST with an Idempotency-Key is served once, and a repeat gets the first answer.

An answer may hold a token or a link, so it is sealed with a secret that takes the key, which is not stored.
"""

import base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta

import msgspec
from cryptography.fernet import Fernet
from django.db import IntegrityError
from django.utils.crypto import salted_hmac
from rest_framework.response import Response

from duels.players.models import KeptAnswer
from duels.rules.refusals import Invalid, Refusal
from ledger import clock
from ledger.locks import writing

KEPT = timedelta(days=1)
MAX_KEY_LENGTH = 255
FORGOTTEN_AT_A_TIME = 20
_REPLAYED = {"Idempotent-Replayed": "true"}


def once(
    key: str, caller: int | None, request: bytes, serve: Callable[[], Response], *, is_short: bool
) -> Response:
    """A refusal changes nothing, so it is not kept, and its key is free again.

    Short work commits together with its answer, so that no kill can come between the two.
    """
    if not (len(key) <= MAX_KEY_LENGTH and key.isascii() and key.isprintable()):
        raise Invalid({"Idempotency-Key": f"Must be at most {MAX_KEY_LENGTH} characters of ASCII."})
    whose = f"{caller} {key}\n".encode()
    row = KeptAnswer(_digest("key", whose).hex(), _digest("request", whose + request).hex(), clock.now())
    seal = Fernet(base64.urlsafe_b64encode(_digest("seal", whose + request)))
    _forget_some(row)
    with writing() if is_short else nullcontext():
        if first := _claim(row):
            content = seal.decrypt(bytes(first.sealed))
            return Response(msgspec.Raw(content) if content else None, first.status, headers=_REPLAYED)
        with nullcontext() if is_short else _released_on_failure(row):
            response = serve()
        row.status = response.status_code
        row.sealed = seal.encrypt(b"" if response.data is None else msgspec.json.encode(response.data))
        with writing():
            row.save()
    return response


def _forget_some(row: KeptAnswer) -> None:
    lapsed = KeptAnswer.objects.filter(at__lt=row.at - KEPT)
    if some := list(lapsed.values_list("id", flat=True)[:FORGOTTEN_AT_A_TIME]):
        with writing():
            lapsed.filter(id__in=[row.id, *some]).delete()


@contextmanager
def _released_on_failure(row: KeptAnswer) -> Iterator[None]:
    try:
        yield
    except Exception:
        with writing():
            row.delete()
        raise


def _claim(row: KeptAnswer) -> KeptAnswer | None:
    """The first answer, if there has been one."""
    try:
        with writing():
            row.save(force_insert=True)
            return None
    except IntegrityError:
        first = KeptAnswer.objects.filter(id=row.id).first()
    if first and first.request != row.request:
        raise Refusal("key_reused", "This Idempotency-Key came with another request. Give each its own.")
    if not first or not first.status:
        why = (
            "The first request with this Idempotency-Key has no answer yet. Send this one again in a moment."
        )
        raise Refusal("in_progress", f"{why} If that lasts, it was cut off: check whether it took effect.")
    return first


def _digest(purpose: str, text: bytes) -> bytes:
    return salted_hmac(f"{__name__} {purpose}", text, algorithm="sha256").digest()
