"""What answers when no view does."""

import sys

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from duels.rules.refusals import Refusal
from duels.web import problems


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problems.respond(Refusal("not_found", "There is no such route. See /api/v1/docs."))
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    refusal = problems.as_refusal(error) if error else None
    if refusal or request.path.startswith("/api/"):
        return problems.respond(refusal or Refusal("server_error", "The server failed, and has logged why."))
    return defaults.server_error(request)
