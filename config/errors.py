"""What answers when no view does."""

import sys

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils import translation
from django.views import defaults

from duels.players.limits import TooMany
from duels.rules.refusals import Refusal
from duels.web import problems

RELOAD_SECONDS = 3


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problems.respond(Refusal("not_found", "There is no such route. See /api/v1/docs."))
    return defaults.page_not_found(request, exception)


def too_many(request: HttpRequest, refusal: TooMany) -> HttpResponse:
    problem = problems.respond(refusal)
    if request.path.startswith("/api/") or "text/html" not in request.headers.get("Accept", ""):
        return problem
    context = {"request": request, "csrf_token": get_token(request), "detail": refusal.detail}
    return _as_page(render_to_string("429.html", context), problem)


def overloaded(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """This runs in the event loop, so it must not touch the database."""
    problem = problems.respond(refusal)
    problem["Cache-Control"] = "no-store"
    if request.path.startswith("/api/") or "text/html" not in request.headers.get("Accept", ""):
        return problem
    if request.method == "GET":
        problem["Refresh"] = problem["Retry-After"]
    with translation.override(translation.get_language_from_request(request)):
        return _as_page(render_to_string("503.html"), problem)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    refusal = problems.as_refusal(error) if error else None
    is_browser = "text/html" in request.headers.get("Accept", "")
    if (refusal and not is_browser) or request.path.startswith("/api/"):
        return problems.respond(refusal or Refusal("server_error", "The server failed, and has logged why."))
    # Without the context processors: finding the user takes the database, which may be what failed.
    context = {"request": request, "csrf_token": get_token(request), "is_passing": bool(refusal)}
    page = render_to_string("500.html", context)
    if not refusal:
        return HttpResponse(page, status=500)
    problem = problems.respond(refusal)
    if request.method == "GET":  # or a player's clock would resume behind this page
        problem["Refresh"] = RELOAD_SECONDS
    return _as_page(page, problem)


def _as_page(page: str, problem: HttpResponse) -> HttpResponse:
    """With the problem's status, and its Retry-After."""
    problem.content, problem["Content-Type"] = page, "text/html; charset=utf-8"
    return problem
