"""Signing in at an OpenID Connect provider, by the code flow with PKCE. Authlib checks the ID token."""

import logging
from functools import cache
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_POST
from django.views.generic import FormView

from duels.pages.accounts import refused
from duels.pages.refusals import RefusableForm
from duels.players import provider
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.web.serving import PROVIDER, served

TIMEOUT_SECONDS = 5
NEXT, LINKING, NEWCOMER = "oidc_next", "oidc_linking", "oidc_newcomer"  # in the session
logger = logging.getLogger(__name__)


@cache
def _client() -> Any:
    from authlib.integrations.django_client import OAuth  # here, so that other sites never load it

    options = {"scope": "openid profile", "code_challenge_method": "S256", "default_timeout": TIMEOUT_SECONDS}
    if not settings.OIDC["client_secret"]:
        options["token_endpoint_auth_method"] = "none"
    return OAuth().register(
        "provider",
        client_id=settings.OIDC["client_id"],
        client_secret=settings.OIDC["client_secret"] or None,
        server_metadata_url=f"{settings.OIDC['issuer'].removesuffix('/')}/.well-known/openid-configuration",
        client_kwargs=options,
    )


def _require_provider() -> None:
    if not settings.OIDC:
        raise Http404


@served(PROVIDER)
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    _require_provider()
    wanted = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(wanted, None)
    request.session[NEXT] = wanted if is_ours else "/"
    if request.user.is_authenticated and request.session.get(LINKING) != request.user.pk:
        return HttpResponseRedirect(request.session[NEXT])
    try:
        redirect: HttpResponse = _client().authorize_redirect(
            request, f"{settings.PUBLIC_URL}/login/oidc/callback"
        )
    except Exception as error:
        return _failed(request, error)
    return redirect


@require_POST
def ask_to_link(request: HttpRequest) -> HttpResponse:
    """By a form, so that no other site can set it off. Our policy lets a form lead only to our own pages."""
    _require_provider()
    request.session[LINKING] = request.user.pk
    return _page(request, "leaving", 200)


@require_POST
def unlink(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, Player):
        provider.unlink(player=request.user)
    return HttpResponseRedirect("/account")


@served(PROVIDER)
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    _require_provider()
    is_linking = isinstance(request.user, Player) and request.session.pop(LINKING, None) == request.user.pk
    if request.user.is_authenticated and not is_linking:  # Back, or a reload
        return HttpResponseRedirect(request.session.get(NEXT, "/"))
    try:
        claims = _client().authorize_access_token(request)["userinfo"]
        subject = claims["sub"]
        if not (isinstance(subject, str) and 0 < len(subject) <= 255 and subject.isprintable()):
            raise ValueError("The subject is not as the specification has it.")
    except Exception as error:  # whatever another server can do wrong
        return _failed(request, error)
    if isinstance(request.user, Player):
        return _link(request, request.user, subject)
    if player := provider.player_of(subject):
        return _sign_in(request, player)
    if not settings.OIDC["is_signup_open"]:
        return _page(request, "closed", 403)
    request.session.cycle_key()  # since the session now stands for that person
    request.session[NEWCOMER] = {"subject": subject, "name": str(claims.get("preferred_username", ""))[:30]}
    return HttpResponseRedirect("/login/oidc/name")


class Name(RefusableForm):
    username = forms.CharField(max_length=200)


class ChooseName(FormView[Name]):
    template_name = "accounts/provider_name.html"
    form_class = Name

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        _require_provider()
        if request.user.is_authenticated or NEWCOMER not in request.session:
            return HttpResponseRedirect("/login")
        return super().dispatch(request, *args, **kwargs)

    def get_initial(self) -> dict[str, Any]:
        return {"username": self.request.session[NEWCOMER]["name"]}

    def form_valid(self, form: Name) -> HttpResponse:
        subject, address = self.request.session[NEWCOMER]["subject"], self.request.META["REMOTE_ADDR"]
        try:
            player = provider.player_of(subject) or provider.sign_up(
                subject=subject, address=address, **form.cleaned_data
            )
        except Refusal as refusal:
            return refused(self, form, refusal)
        del self.request.session[NEWCOMER]
        return _sign_in(self.request, player)


def _link(request: HttpRequest, player: Player, subject: str) -> HttpResponse:
    try:
        provider.link(player=player, subject=subject)
    except Refusal:
        return _page(request, "taken", 409)
    return HttpResponseRedirect("/account")


def _sign_in(request: HttpRequest, player: Player) -> HttpResponse:
    if not player.is_active:
        return _page(request, "banned", 403)
    login(request, player)
    return HttpResponseRedirect(request.session.get(NEXT, "/"))


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    """The error's own text could hold a token."""
    logger.warning(
        "Signing in at the provider failed: %s %.40r", type(error).__name__, getattr(error, "error", "")
    )
    return _page(request, "failed", 400)


def _page(request: HttpRequest, step: str, status: int) -> HttpResponse:
    context = {"step": step, "provider": settings.OIDC["name"], "next": request.session.get(NEXT, "/")}
    return render(request, "accounts/provider.html", context, status=status)
