"""Whether the database and the sweep are there: for load balancers, monitors and the web server itself."""

import logging
import select
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from duels import selectors
from duels.rules.refusals import Refusal
from duels.web import problems
from ledger import clock
from ledger.database import is_database_away

STARTED_AT = timezone.now()
logger = logging.getLogger(__name__)


@csrf_exempt
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """The process and its database answer."""
    return _answer(needs_sweep=False)


@csrf_exempt
@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    """Deadlines are being enforced as well."""
    return _answer(needs_sweep=True)


def _answer(*, needs_sweep: bool) -> HttpResponse:
    try:
        swept_at = selectors.last_sweep()
    except (DatabaseError, InterfaceError) as error:
        if is_database_away(error):
            return problems.respond(problems.unavailable())
        logger.exception("The health check failed.")
        detail = "The database gives an error that waiting will not cure. The server's log has it."
        return problems.respond(Refusal("unavailable", detail))
    # A sweep from before this process started says nothing about the worker that came with it.
    oldest = min(timezone.now() - STARTED_AT, timedelta(seconds=selectors.SWEEP_FRESH_SECONDS))
    if needs_sweep and (swept_at is None or clock.now() - swept_at > oldest):
        detail = "The deadline sweep has not run lately. Check that the worker and beat are running."
        return problems.respond(Refusal("unavailable", detail))
    return JsonResponse({"status": "ok"})


def drop_ended_connection(**_: Any) -> None:
    """Or each thread would refuse one request after PostgreSQL restarts, however much later that came.

    An idle connection has nothing to read unless it was ended. Django's own check costs a query a request.
    """
    if connection.vendor == "postgresql" and (held := connection.connection) and not held.closed:
        poll = select.poll()
        poll.register(held.fileno(), select.POLLIN)
        if poll.poll(0):
            connection.close()
