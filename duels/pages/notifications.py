"""The pages for notifications: a player's choices, the links in mails, and a forgotten password."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from django.views.generic import FormView

from duels import selectors
from duels.pages.accounts import refused
from duels.pages.refusals import RefusableForm, password_field
from duels.players import addresses, contacts
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.web.serving import PASSWORDS

TOPICS = {
    "turn": _("It is my turn"),
    "deadline": _("A deadline is near"),
    "invitation": _("I am invited to a duel"),
    "check_in": _("Check-in opens"),
    "place": _("I get a place from a waiting list"),
    "result": _("A duel of mine has ended"),
}
JUST_ASKED = "reset_asked"


class Address(RefusableForm):
    email = forms.CharField(max_length=addresses.MAX_LENGTH)


class NewAddress(Address):
    old = password_field(required=False)


class Notifications(LoginRequiredMixin, FormView[NewAddress]):
    """Its script saves the choices and subscribes, through the API. The form is for the address."""

    serving = PASSWORDS
    template_name = "accounts/notifications.html"
    form_class = NewAddress

    @property
    def player(self) -> Player:
        assert isinstance(self.request.user, Player)
        return self.request.user

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        mine, has_address = selectors.notifications(self.player), bool(contacts.of(self.player).address)
        return super().get_context_data(mine=mine, has_address=has_address, topics=TOPICS, **kwargs)

    def form_valid(self, form: NewAddress) -> HttpResponse:
        email, password = form.cleaned_data["email"], form.cleaned_data["old"]
        try:
            contacts.choose(player=self.player, language=get_language())
            addresses.give(
                player=self.player, email=email, password=password, address=self.request.META["REMOTE_ADDR"]
            )
        except Refusal as refusal:
            is_password = isinstance(refusal, Invalid) and "password" in refusal.errors
            return refused(self, form, Invalid({"old": ""}) if is_password else refusal)
        return HttpResponseRedirect("/notifications#email")


class Forgot(FormView[Address]):
    template_name = "accounts/forgot.html"
    form_class = Address

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.SENDS_MAIL:
            raise Http404
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            is_asked=self.request.session.pop(JUST_ASKED, False), next="/", **kwargs
        )

    def form_valid(self, form: Address) -> HttpResponse:
        try:
            addresses.ask_for_reset(
                email=form.cleaned_data["email"], address=self.request.META["REMOTE_ADDR"]
            )
        except Refusal as refusal:
            return refused(self, form, refusal)
        self.request.session[JUST_ASKED] = True
        return HttpResponseRedirect("/forgot")


# A link only shows a button, since mail scanners follow links. The key in it is all the proof there is, and
# a mail program that unsubscribes has no CSRF token.


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def confirm(request: HttpRequest, key: str) -> HttpResponse:
    if (contact := addresses.with_key(key)) and request.method == "POST":
        addresses.confirm(player=contact.player, key=key)
        return HttpResponseRedirect(request.path)
    step = "lapsed" if not contact else "confirm" if contact.confirm_key == key else "confirmed"
    context = {"step": step, "name": contact and contact.player.username, "next": "/"}
    return render(request, "accounts/mail_link.html", context, status=200 if contact else 404)


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, key: str) -> HttpResponse:
    """With a key that leads to no address there is nothing left to stop, so that is a success too."""
    if (contact := addresses.with_key(key)) and request.method == "POST":
        addresses.unsubscribe(player=contact.player, key=key)
    step = "unsubscribe" if contact and request.method != "POST" else "unsubscribed"
    return render(request, "accounts/mail_link.html", {"step": step, "next": "/"})
