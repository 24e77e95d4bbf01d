"""Entry codes. A definition that is stored or shown has only a stand-in for its code."""

import hashlib
import unicodedata

from django.utils.crypto import constant_time_compare

from duels.rules.refusals import Invalid
from duels.services.operations import Operation
from tournaments.models import EntryCode
from tournaments.rules.definition import HIDDEN_CODE, Definition


def keep(op: Operation, owner: str, new: Definition, old: Definition | None = None) -> None:
    """The stand-in, which an edit gives back, leaves the code as it is."""
    code, had_one = new.entry_code, bool(old and old.entry_code)
    if code == HIDDEN_CODE and not had_one:
        raise Invalid({"entry_code": "This only stands for a code that is hidden. Give the code itself."})
    if not code:
        op.write(lambda: forget(owner))
    elif code != HIDDEN_CODE and not is_right(owner, code):
        op.say(
            "The entry code is replaced." if had_one else "Players need the entry code to enter themselves."
        )
        op.write(lambda: EntryCode(owner, _digest(code)).save())


def forget(owner: str) -> None:
    EntryCode.objects.filter(owner=owner).delete()


def hand_on(schedule_id: str, tournament_id: str) -> None:
    for code in EntryCode.objects.filter(owner=schedule_id):
        EntryCode.objects.create(owner=tournament_id, digest=code.digest)


def is_right(owner: str, code: str) -> bool:
    kept = EntryCode.objects.filter(owner=owner).first() if code else None
    return kept is not None and constant_time_compare(kept.digest, _digest(code))


def _digest(code: str) -> str:
    """Whatever capitals and spaces a phone's keyboard adds."""
    plain = unicodedata.normalize("NFKC", " ".join(code.split())).casefold()
    return hashlib.sha256(plain.encode(errors="replace")).hexdigest()
