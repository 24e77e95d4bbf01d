from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from duels.rules.refusals import Invalid
from duels.web import problems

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
        if path == "/admin":
            request.path_info = "/admin/"
        elif not path.startswith("/admin/"):  # whose routes all end in a slash
            request.path_info = path
        response = get_response(request)
        response.setdefault("Cache-Control", "no-store")  # a shared cache must never keep a hidden game
        return response

    return middleware
