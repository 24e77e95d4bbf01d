"""How an operator changes anything in the admin: a form that says what will change, then a confirmation."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple

from django import forms
from django.db import transaction

from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services.notes import MAX_REASON_LENGTH
from ledger.locks import writing


class Links(NamedTuple):
    title: str
    players: list[Player]


class Decision(forms.Form):
    """A subclass names its fields, and says what it would change and how it is carried out."""

    slug: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str] = ""
    asks_reason: ClassVar[bool] = True
    has_button: ClassVar[bool] = True  # on its subject's page; others are reached from a row there

    def __init__(self, *args: Any, subject: Any, operator: Player, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.subject = subject
        self.operator = operator
        self.prepare()
        if self.asks_reason:
            self.fields["reason"] = forms.CharField(
                max_length=MAX_REASON_LENGTH, help_text="Public, and kept for ever with your name."
            )

    @classmethod
    def applies_to(cls, subject: Any) -> bool:
        return True

    def prepare(self) -> None:
        """Fill in the choices and initial values that depend on the subject."""

    def consequences(self) -> list[str]:
        """What will change, in sentences. May refuse."""
        raise NotImplementedError

    def carry_out(self) -> str | Links:
        """Ends with a message for the operator, or with password links to hand out."""
        raise NotImplementedError

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [("", [field for field in self.visible_fields() if field.name != "reason"])]

    @property
    def signed(self) -> dict[str, Any]:
        """The arguments with which a service records who decided, and why."""
        return {"by": self.operator, "reason": self.cleaned_data["reason"]}

    def fingerprint(self, consequences: list[str]) -> str:
        """Of what was confirmed. If the form or the facts change, the operator is asked again."""
        fields = sorted((name, str(value)) for name, value in self.cleaned_data.items() if name != "reason")
        return hashlib.sha256(repr((fields, consequences)).encode()).hexdigest()

    def field_named(self, name: str) -> str:
        """The form's field for one that a refusal names."""
        return name

    def add_refusal(self, refusal: Refusal) -> None:
        if not isinstance(refusal, Invalid):
            self.add_error(None, refusal.detail)
            return
        for name, why in refusal.errors.items():
            field = self.field_named(name)
            self.add_error(field if field in self.fields else None, why)


@contextmanager
def rehearsal() -> Iterator[None]:
    """Call the real services, look at what they did, and undo it."""
    with writing():
        yield
        transaction.set_rollback(True)
