from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils import timezone

from duels.rules.refusals import Invalid
from duels.web import problems
from tournaments.rules.schedule import is_zone

Handler = Callable[[HttpRequest], HttpResponse]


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
            response = get_response(request)
        response.setdefault("Cache-Control", "no-store")  # a shared cache must never keep a hidden game
        return response

    return middleware


def _in_admin(request: HttpRequest, get_response: Handler) -> HttpResponse:
    """In the time zone that the operator's browser reports."""
    if request.path_info == "/admin":
        request.path_info = "/admin/"
    if "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
        return HttpResponseBadRequest("A NUL character cannot be searched for.")
    zone = request.COOKIES.get("timezone")
    with timezone.override(zone if is_zone(zone) else "UTC"):
        return get_response(request)
