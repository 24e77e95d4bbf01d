"""Review, then Confirm. What is done is what the operator was shown, and it is done once."""

import hashlib
from typing import NamedTuple

from django.http import HttpRequest

from duels.admin.decisions import DecisionForm
from duels.logbook.models import LogEntry
from duels.rules.refusals import Refusal
from duels.services import batches, operations

FORM_CHANGED = "Nothing is saved yet, because you changed the form. Check what it will do now, and confirm."
THINGS_CHANGED = (
    "Nothing is saved yet, because things changed while you were looking. Check again, and confirm."
)


class Ticket(NamedTuple):
    """What a Review page sends back with Confirm: a key that counts once, and digests of what it showed."""

    key: str
    fields: str
    told: str

    def __str__(self) -> str:
        return ".".join(self)

    @classmethod
    def sent_with(cls, request: HttpRequest) -> "Ticket | None":
        parts = request.POST.get("confirmed", "").split(".")
        is_sound = len(parts) == 3 and len(parts[0]) == 32 and parts[0].isascii() and parts[0].isalnum()
        return cls(*parts) if is_sound else None


class Review(NamedTuple):
    """With no ticket there is nothing to confirm, and the form's errors say why."""

    told: list[str] = []
    ticket: Ticket | None = None
    warning: str = ""


def review(form: DecisionForm) -> Review:
    if not form.is_valid():
        return Review()
    try:
        told = operations.preview(form.carry_out)
    except Refusal as refusal:
        form.add_refusal(refusal)
        return Review()
    if not told:
        form.add_error(None, form.if_nothing_changes)
        return Review()
    return Review(told, Ticket(_key(form), _fields_digest(form), _digest((told, form.remarks()))))


def confirm(form: DecisionForm, sent: Ticket) -> LogEntry | Review:
    """The log's entry for what was done, or else a new review."""
    if form.is_valid() and _fields_digest(form) != sent.fields:
        return review(form)._replace(warning=FORM_CHANGED)
    if entry := done(sent, form.operator.pk):
        return entry
    present = review(form)
    if present.ticket and present.ticket.told == sent.told:
        try:
            operations.confirm(form.carry_out, told=present.told, key=sent.key)
        except batches.Interrupted as refusal:
            form.add_refusal(refusal)
            return Review()
        except Refusal:
            present = review(form)
    # The second of a double tap finds things changed, and then finds the first one's entry.
    return done(sent, form.operator.pk) or present._replace(warning=THINGS_CHANGED)


def done(sent: Ticket | None, operator: int | None) -> LogEntry | None:
    return LogEntry.objects.filter(key=sent.key, by_id=operator).first() if sent else None


def _key(form: DecisionForm) -> str:
    """The same for one decision opened in two tabs, and new again once the log has grown."""
    latest = LogEntry.objects.order_by("id").values_list("key", flat=True).last()
    subject = form.subject and form.subject.pk
    return _digest((latest, form.operator.pk, form.title, subject, _fields_digest(form)))


def _fields_digest(form: DecisionForm) -> str:
    """The reason is left out, since it may be typed beside Confirm."""
    return _digest(
        sorted((name, str(value)) for name, value in form.cleaned_data.items() if name != "reason")
    )


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]
