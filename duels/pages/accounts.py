"""The pages of an account."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.mixins import LoginRequiredMixin
from django.contrib.auth.views import PasswordResetConfirmView, RedirectURLMixin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.generic import FormView

from duels.pages.refusals import RefusableForm, password_field
from duels.players import accounts, links
from duels.players.limits import TooMany
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.services import credentials
from duels.web.serving import PASSWORDS

JUST_CHANGED = "password_changed"  # in the session, since anyone can type an address


def refused(view: FormView[Any], form: RefusableForm, refusal: Refusal) -> HttpResponse:
    response = view.render_to_response(view.get_context_data(form=form), status=form.refuse(refusal))
    if isinstance(refusal, TooMany):
        response["Retry-After"] = refusal.retry_after
    return response


class Credentials(RefusableForm):
    username = forms.CharField(max_length=200)
    password = password_field()


class Entrance(RedirectURLMixin, FormView[Credentials]):
    """Signs a player in, and sends them on to `next` if that is on this site."""

    serving = PASSWORDS
    form_class = Credentials
    next_page = "/"

    def admit(self, username: str, password: str, address: str) -> Player:
        raise NotImplementedError

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.user.is_authenticated:
            return HttpResponseRedirect(self.get_success_url())
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        site = {
            "is_open": settings.SIGNUP_OPEN,
            "sends_mail": settings.SENDS_MAIL,
            "provider": settings.OIDC.get("name"),
        }
        return super().get_context_data(next=self.get_success_url(), **site, **kwargs)

    def form_valid(self, form: Credentials) -> HttpResponse:
        try:
            login(self.request, self.admit(address=self.request.META["REMOTE_ADDR"], **form.cleaned_data))
        except Refusal as refusal:
            return refused(self, form, refusal)
        return HttpResponseRedirect(self.get_success_url())


class SignUp(Entrance):
    template_name = "accounts/signup.html"

    def admit(self, username: str, password: str, address: str) -> Player:
        return accounts.sign_up(username=username, password=password, address=address)


class SignIn(Entrance):
    template_name = "accounts/login.html"

    def admit(self, username: str, password: str, address: str) -> Player:
        return accounts.sign_in(username=username, password=password, address=address)


class SetPassword(PasswordResetConfirmView):
    """Where a password link leads."""

    serving = PASSWORDS
    template_name = "accounts/set_password.html"
    token_generator = links.Tokens()
    extra_context = {"next": "/"}  # signing in must not lead back to a used link

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            credentials.use_link(player=form.user, password=form.cleaned_data["new_password1"])
        except credentials.HeldByOpponent:
            return self.render_to_response(self.get_context_data(form=form, must_wait=True), status=403)
        login(self.request, form.user)
        return HttpResponseRedirect("/" if form.user.role == "player" else "/admin/")


class PasswordChange(RefusableForm):
    old = password_field()
    new = password_field()


class ChangePassword(LoginRequiredMixin, FormView[PasswordChange]):
    serving = PASSWORDS
    template_name = "accounts/change_password.html"
    form_class = PasswordChange

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(is_changed=self.request.session.pop(JUST_CHANGED, False), **kwargs)

    def form_valid(self, form: PasswordChange) -> HttpResponse:
        player = self.request.user
        assert isinstance(player, Player)
        try:
            accounts.change_password(
                player=player, address=self.request.META["REMOTE_ADDR"], **form.cleaned_data
            )
        except Refusal as refusal:
            return refused(self, form, refusal)
        update_session_auth_hash(self.request, player)
        self.request.session[JUST_CHANGED] = True
        return HttpResponseRedirect("/password?changed")
