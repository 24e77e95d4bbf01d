from typing import Any

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseRedirect
from django.template.response import SimpleTemplateResponse
from django.urls import resolve
from django.utils import timezone, translation

from config import errors
from config.proxies import Handler
from duels.players.limits import TooMany
from duels.rules.refusals import Invalid
from duels.rules.span import is_zone
from duels.web import cors, problems, throttles
from duels.web.framing import POLICY

ROUTE = "duels.route"  # where in the WSGI environ `config.asgi` leaves it; no header can have this name
HEALTH_PATHS = ("/healthz", "/readyz")
# Swagger UI sets styles inline and draws its icons from data URLs. Its scripts are held as strictly as ours.
DOCS_POLICY = f"{POLICY}; style-src 'self' 'unsafe-inline'; img-src 'self' data:"


def site(get_response: Handler) -> Handler:
    """Checks the host, and takes a path with or without its last slash, never by redirect."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            why = "This server does not answer to that address. Its operator can set it in DUELS_PUBLIC_URL."
            return problems.respond(Invalid({"Host": why}))
        path = request.path_info = routed_path(request.path_info)
        if path.startswith("/admin/"):
            response = _in_admin(request, get_response)
        elif path.startswith("/api/"):
            response = cors.allow(cors.preflight(request) or get_response(request))
        else:
            response = _on_page(request, get_response)
        if 400 <= response.status_code < 500:
            response = _charged_late(request, response)
        response.setdefault("Cache-Control", "no-store")  # a shared cache must never keep a hidden game
        response.setdefault("Content-Security-Policy", DOCS_POLICY if path == "/api/v1/docs" else POLICY)
        return response

    return middleware


def routed_path(path: str) -> str:
    """The admin's routes end in a slash, and no others do."""
    if path == "/admin" or path.startswith("/admin/"):
        return "/admin/" if path == "/admin" else path
    return path.removesuffix("/") or "/"


def token_calls(get_response: Handler) -> Handler:
    """A call to the API with a token goes straight to its view. The middleware after this is for cookies."""

    def middleware(request: HttpRequest) -> HttpResponse:
        has_token = request.META.get("HTTP_AUTHORIZATION", "").startswith("Bearer ")
        if not (has_token and request.path_info.startswith("/api/")):
            return get_response(request)
        route = request.resolver_match = request.META.get(ROUTE) or resolve(request.path_info)
        response: HttpResponse = route.func(request, **route.kwargs)
        return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return middleware


class PageLimits:
    """Rate limits for all but the API, which has to read its token first: see `throttles.Throttle`."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if request.path_info in HEALTH_PATHS:
            throttles.exempt(request)
        elif not hasattr(view, "cls"):  # as DRF's views have
            try:
                throttles.charge(request)
            except TooMany as refusal:
                return errors.too_many(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """The admin's sign-in form knows nothing of the lockout."""
        return errors.too_many(request, error) if isinstance(error, TooMany) else None


def _charged_late(request: HttpRequest, refused: HttpResponse) -> HttpResponse:
    """A bad token or an unknown route is refused before any limit sees it, but must count too."""
    is_bad_token = refused.status_code == 401 and "HTTP_AUTHORIZATION" in request.META
    try:
        throttles.charge(request, is_bad_token=is_bad_token)
    except TooMany as refusal:
        return errors.too_many(request, refusal)
    except (OperationalError, InterfaceError):
        pass  # the session cannot be read, and the refusal stands
    return refused


def _on_page(request: HttpRequest, get_response: Handler) -> HttpResponse:
    """Only the pages are translated: the API and the admin always speak English."""
    with translation.override(translation.get_language_from_request(request)):
        return get_response(request)


def _in_admin(request: HttpRequest, get_response: Handler) -> HttpResponse:
    """In the time zone that the operator's browser reports."""
    if "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
        return HttpResponseBadRequest("A NUL character cannot be searched for.")
    if request.path_info.startswith("/admin/password_change"):
        return HttpResponseRedirect("/password")  # Django's own page has no lockout, and ends no token
    zone = request.COOKIES.get("timezone")
    with timezone.override(zone if is_zone(zone) else "UTC"):
        return get_response(request)
