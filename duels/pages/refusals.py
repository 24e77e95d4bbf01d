"""Refusals as a page shows them: beside the field at fault, and in the reader's language."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.http import Http404
from django.utils.translation import get_language, ngettext_lazy
from django.utils.translation import gettext as _

from duels.players import names
from duels.players.newcomers import LooksAlike
from duels.players.reserved import Reserved
from duels.rules.refusals import Invalid, Refusal
from ledger.store import NoSuchStream

MAX_PASSWORD_LENGTH = 1_024
# Django's own Italian catalog lacks this message of its validator, so it is marked here to be in ours.
ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)


def password_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(max_length=MAX_PASSWORD_LENGTH, strip=False, required=required)


class RefusableForm(forms.Form):
    def refuse(self, refusal: Refusal) -> int:
        """Adds it to the form's errors, and gives the status to answer with."""
        for field, why in _reasons(refusal).items():
            self.add_error(field if field in self.fields else None, why)
        return {"rate_limited": 429, "forbidden": 403}.get(refusal.code, 200)


def _reasons(refusal: Refusal) -> dict[str, str]:
    if isinstance(refusal, Invalid):
        name_rule = _(
            "Use %(least)s to %(most)s letters, digits, _ . or -, and start with a letter or digit."
        )
        ours = {
            "username": name_rule % {"least": names.MIN_LENGTH, "most": names.MAX_LENGTH},
            "old": _("This is not your present password."),
            "email": _("This is not an email address."),
        }
        # Django's password validators translate their own sentences.
        return {field: ours.get(field, why) for field, why in refusal.errors.items()}
    if isinstance(refusal, LooksAlike):
        return {"username": _("That name looks too much like another player's. Choose another.")}
    if isinstance(refusal, Reserved):
        return {"username": _("That name is reserved, or looks like one that is. Choose another.")}
    if refusal.code == "name_taken":
        return {"username": _("That name is taken. Choose another.")}
    # The details are exact but English, so other languages get a sentence for the code.
    sentences = {
        "unauthenticated": _("Wrong username or password."),
        "rate_limited": _("Too many attempts. Wait a few minutes and try again."),
        "forbidden": _("Sign-up is closed on this server. Ask an organiser for an account."),
    }
    sentence = sentences.get(refusal.code, _("That is not possible at the moment."))
    return {"": refusal.detail if get_language() == "en" else sentence}


@contextmanager
def or_404() -> Iterator[None]:
    try:
        yield
    except NoSuchStream:
        raise Http404 from None
    except Refusal as refusal:
        if refusal.code == "not_found":
            raise Http404 from None
        raise
