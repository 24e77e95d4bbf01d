"""A player's own account: tokens, their data, and erasure. Its script calls the API for the first."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from django.views.generic import FormView

from duels.pages.accounts import refused
from duels.pages.refusals import RefusableForm, password_field
from duels.players import provider
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.web.serving import PASSWORDS
from tournaments.services import moderation


class Erasure(RefusableForm):
    name = forms.CharField(max_length=200)
    old = password_field(required=False)


class Account(LoginRequiredMixin, FormView[Erasure]):
    serving = PASSWORDS
    template_name = "tournaments/account.html"
    form_class = Erasure

    @property
    def player(self) -> Player:
        assert isinstance(self.request.user, Player)
        return self.request.user

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        name = settings.OIDC.get("name")
        return super().get_context_data(
            provider=name, is_linked=name and provider.is_linked(self.player), **kwargs
        )

    def form_valid(self, form: Erasure) -> HttpResponse:
        given = {"username": form.cleaned_data["name"], "password": form.cleaned_data["old"]}
        try:
            moderation.erase_own(player=self.player, address=self.request.META["REMOTE_ADDR"], **given)
        except Invalid as invalid:
            errors = (
                {"old": ""} if "password" in invalid.errors else {"name": _("This is not your username.")}
            )
            return refused(self, form, Invalid(errors))
        except Refusal as refusal:
            return refused(self, form, refusal)
        logout(self.request)
        return HttpResponseRedirect("/account/erased")


@require_safe
def erased(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return HttpResponseRedirect("/account")
    return render(request, "tournaments/erased.html", {"next": "/"})
