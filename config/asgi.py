"""The web server's entry point: a thin router in front of Django."""

import asyncio
import gc
import os
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django = get_wsgi_application()
get_resolver().url_patterns  # noqa: B018 (imports every view now, not during the first request)

from config import gateway, metrics  # noqa: E402 (these need Django set up)
from duels.web import problems  # noqa: E402
from duels.web.live.hub import hub  # noqa: E402
from duels.web.live.limits import TooManyStreams  # noqa: E402
from duels.web.live.views import WATCH, Watch  # noqa: E402
from tournaments import rosters  # noqa: E402

MAX_UPLOAD_BYTES = rosters.MAX_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE
ROSTER_TOO_LARGE = HttpResponse(
    f"A roster is at most {rosters.MAX_BYTES // 2**20} MiB. Go back, and choose a smaller file.", status=413
)
THREADS = 4
# Hashing a password takes a third of a second, and a club signs up all at once.
PASSWORD_PATHS = (
    "/api/v1/players",
    "/api/v1/tokens",
    "/api/v1/me/password",
    "/admin/login",
    "/password",
    "/login",
    "/signup",
)

# A call to the API with a token has no use for cookies, messages, frames or static files.
_without_sessions = gateway.django_without(
    "sessions", "csrf", "auth", "messages", "clickjacking", "whitenoise"
)
_threads = ThreadPoolExecutor(THREADS, "request")
_password_threads = ThreadPoolExecutor(1, "password")
_review_threads = ThreadPoolExecutor(1, "review")


gc.freeze()  # what is loaded by now stays for ever, and walking it would stall a request for 50 ms or more


async def application(scope: gateway.Scope, receive: gateway.Receive, send: gateway.Send) -> None:
    if scope["type"] != "http":
        return
    is_roster = scope["path"].startswith("/admin/") and scope["path"].endswith("/roster/")
    try:
        body = await gateway.read_body(
            scope, receive, MAX_UPLOAD_BYTES if is_roster else settings.MAX_BODY_BYTES
        )
    except gateway.TooLarge:
        refusal = ROSTER_TOO_LARGE if is_roster else problems.respond(problems.too_large())
        await gateway.send_answer(send, gateway.answer_of(refusal))
        return
    except ConnectionAbortedError:
        return
    request, began = gateway.environ(scope, body), time.perf_counter()
    answer = await gateway.call(_handler_for(request), _threads_for(scope), request)
    metrics.count(request, answer.status, time.perf_counter() - began)
    if WATCH in request and answer.status == 200:
        await _stream(request[WATCH], answer, receive, send)
    else:
        await gateway.send_answer(send, answer)


def _handler_for(request: dict[str, Any]) -> gateway.Wsgi:
    has_token = request.get("HTTP_AUTHORIZATION", "").startswith("Bearer ")
    return _without_sessions if has_token and request["PATH_INFO"].startswith("/api/") else django


def _threads_for(scope: gateway.Scope) -> ThreadPoolExecutor:
    """Slow work queues apart, so that it never keeps a player waiting while their clock runs."""
    if scope["method"] == "POST" and scope["path"].startswith(PASSWORD_PATHS):
        return _password_threads
    return _review_threads if scope["path"].rstrip("/").endswith("/review") else _threads


async def _stream(watch: Watch, start: gateway.Answer, receive: gateway.Receive, send: gateway.Send) -> None:
    try:
        with hub.watching(watch) as watcher, metrics.open_streams.track_inprogress():
            leaving = asyncio.create_task(gateway.until_disconnected(receive))
            leaving.add_done_callback(lambda _: watcher.close())
            try:
                await gateway.send_stream(send, start, watcher.chunks())
            finally:
                leaving.cancel()
    except TooManyStreams as refusal:
        await gateway.send_answer(send, gateway.answer_of(problems.respond(refusal)))
