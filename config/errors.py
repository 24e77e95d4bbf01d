"""What answers when no view does."""

import sys

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.views import defaults

from duels.players.limits import TooMany
from duels.rules.refusals import Refusal
from duels.web import problems


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problems.respond(Refusal("not_found", "There is no such route. See /api/v1/docs."))
    return defaults.page_not_found(request, exception)


def too_many(request: HttpRequest, refusal: TooMany) -> HttpResponse:
    problem = problems.respond(refusal)
    if request.path.startswith("/api/") or "text/html" not in request.headers.get("Accept", ""):
        return problem
    context = {"request": request, "csrf_token": get_token(request), "detail": refusal.detail}
    page = render_to_string("429.html", context)
    return HttpResponse(page, status=429, headers={"Retry-After": problem["Retry-After"]})


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    refusal = problems.as_refusal(error) if error else None
    is_browser = "text/html" in request.headers.get("Accept", "")
    if (refusal and not is_browser) or request.path.startswith("/api/"):
        return problems.respond(refusal or Refusal("server_error", "The server failed, and has logged why."))
    # Without the context processors: finding the user takes the database, which may be what failed.
    page = render_to_string("500.html", {"request": request, "csrf_token": get_token(request)})
    return HttpResponse(page, status=problems.respond(refusal).status_code if refusal else 500)
