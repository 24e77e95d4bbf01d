"""Keeping a roster from Review to Confirm, since a browser does not send a file twice.

A short one travels in the form. A long one would make the page too big, so the form has only a key to it.
It waits in the table of sessions, which every web process shares and no backup holds.
"""

from datetime import timedelta
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.core import signing
from django.utils import timezone

from duels.services import batches
from ledger.locks import writing
from tournaments.imports import rosters

KEPT_FOR = timedelta(hours=1)
_PREFIX = "roster-"
_SIGNER = signing.Signer(salt="roster")


class Upload(NamedTuple):
    source: str
    options: dict[str, str]  # with which it was read
    rows: list[rosters.Row]
    remarks: list[str]


def keep(upload: Upload) -> str:
    """The text for the form, which is the same for the same roster."""
    signed = _SIGNER.sign_object(upload, compress=True)
    if len(upload.rows) <= batches.SIZE:
        return signed
    key = _PREFIX + _SIGNER.signature(signed)[:32]
    with writing():
        Session.objects.filter(pk__startswith=_PREFIX, expire_date__lte=timezone.now()).delete()
        Session(key, signed, timezone.now() + KEPT_FOR).save()
    return key


def kept(text: str) -> Upload | None:
    if text.startswith(_PREFIX):
        found = Session.objects.filter(pk=text, expire_date__gt=timezone.now()).first()
        text = found.session_data if found else ""
    try:
        source, options, rows, remarks = _SIGNER.unsign_object(text)
    except (signing.BadSignature, ValueError):  # the second, if another release signed it
        return None
    return Upload(source, options, [rosters.Row(*row) for row in rows], remarks)
