from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils import timezone, translation

from duels.rules.refusals import Invalid
from duels.web import problems
from tournaments.rules.schedule import is_zone

Handler = Callable[[HttpRequest], HttpResponse]
POLICY = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"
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
        path = request.path_info.removesuffix("/") or "/"
        if path == "/admin" or path.startswith("/admin/"):
            response = _in_admin(request, get_response)
        else:
            request.path_info = path
            response = get_response(request) if path.startswith("/api/") else _on_page(request, get_response)
        response.setdefault("Cache-Control", "no-store")  # a shared cache must never keep a hidden game
        response.setdefault("Content-Security-Policy", DOCS_POLICY if path == "/api/v1/docs" else POLICY)
        return response

    return middleware


def _on_page(request: HttpRequest, get_response: Handler) -> HttpResponse:
    """Only the pages are translated: the API and the admin always speak English."""
    with translation.override(translation.get_language_from_request(request)):
        return get_response(request)


def _in_admin(request: HttpRequest, get_response: Handler) -> HttpResponse:
    """In the time zone that the operator's browser reports."""
    if request.path_info == "/admin":
        request.path_info = "/admin/"
    if "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
        return HttpResponseBadRequest("A NUL character cannot be searched for.")
    zone = request.COOKIES.get("timezone")
    with timezone.override(zone if is_zone(zone) else "UTC"):
        return get_response(request)
