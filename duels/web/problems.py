"""Every error as an RFC 9457 problem with a stable code."""

import logging
from http import HTTPStatus
from typing import Any

import msgspec
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpResponse
from rest_framework import exceptions

from duels.rules.refusals import Code, Invalid, Refusal
from duels.shapes import Problem
from duels.web import cors
from ledger.database import is_database_away
from ledger.store import NoSuchStream

CONTENT_TYPE = "application/problem+json"
STATUSES: dict[Code, int] = {  # any other code is a conflict, 409
    "invalid_request": 400,
    "invalid_bet": 400,
    "insufficient_points": 400,
    "private_table": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "hidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    "cursor_expired": 410,
    "too_large": 413,
    "key_reused": 422,
    "rate_limited": 429,
    "headers_too_large": 431,
    "server_error": 500,
    "unavailable": 503,
}
logger = logging.getLogger(__name__)


def too_large() -> Refusal:
    return Refusal("too_large", f"A request's body is at most {settings.MAX_BODY_BYTES // 1024} KiB.")


def unavailable() -> Refusal:
    return Refusal("unavailable", "The database is away or busy. Send the same request again in a moment.")


def respond(refusal: Refusal) -> HttpResponse:
    status = STATUSES.get(refusal.code, 409)
    problem = Problem("about:blank", HTTPStatus(status).phrase, status, refusal.code, refusal.detail)
    if isinstance(refusal, Invalid):
        problem.errors = {field: [why] for field, why in refusal.errors.items()}
    problem.game = getattr(refusal, "game", None)
    response = HttpResponse(msgspec.json.encode(problem), CONTENT_TYPE, status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if status in (429, 503):
        response["Retry-After"] = getattr(refusal, "retry_after", 1)
        response._has_been_logged = True  # type: ignore[attr-defined]  # or Django logs an error for each
    return cors.allow(response)  # some are given before Django is reached


def as_refusal(error: BaseException) -> Refusal | None:
    """None for an error that is our own fault."""
    match error:
        case Refusal():
            return error
        case NoSuchStream():
            return Refusal("not_found", str(error))
        case exceptions.NotAuthenticated():
            return Refusal("unauthenticated", "Sign in, and send the header 'Authorization: Bearer TOKEN'.")
        case exceptions.PermissionDenied():
            return Refusal("forbidden", str(error.detail))
        case exceptions.MethodNotAllowed():
            return Refusal("method_not_allowed", f"{error.detail} See the Allow header.")
        case RequestDataTooBig():
            return too_large()
        case TooManyFieldsSent():
            return Invalid({"query": "There are too many parameters."})
        case _ if is_database_away(error):
            logger.warning("The database did not answer: %s", str(error).partition("\n")[0])
            return unavailable()
    return None


def exception_handler(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    refusal = as_refusal(error)
    return respond(refusal) if refusal else None
