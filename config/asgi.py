"""The web server's entry point: a thin router in front of Django."""

import asyncio
import gc
import os
import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import Resolver404, ResolverMatch, get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django = get_wsgi_application()
routes = get_resolver()
routes.url_patterns  # noqa: B018 (imports every view now, not during the first request)

from config import errors, gateway, metrics, pools, pulse  # noqa: E402 (these need Django set up)
from config.middleware import ROUTE, routed_path  # noqa: E402
from config.requests import Request  # noqa: E402
from duels.web import problems, serving  # noqa: E402
from duels.web.live.hub import hub  # noqa: E402
from duels.web.live.limits import TooManyStreams  # noqa: E402
from duels.web.live.views import WATCH, Watch  # noqa: E402
from ledger import changes  # noqa: E402

django.request_class = Request
gc.freeze()  # what is loaded by now stays for ever, and walking it would stall a request for 50 ms or more
gc.set_threshold(20_000)  # or short-lived lists would keep setting off walks through every open stream


async def application(scope: gateway.Scope, receive: gateway.Receive, send: gateway.Send) -> None:
    if scope["type"] == "lifespan":
        changes.gather_from_now()
        hub.listen()
        await pulse.for_lifespan(receive, send)
    if scope["type"] != "http":
        return
    route = route_of(scope["path"])
    asked = serving_for(scope["method"], scope["path"], route)
    length = gateway.declared_length(scope)
    if _is_upload(asked, length):
        # Only someone whom the view lets in may have so much held in memory. The API has no form to give.
        form = await _answer(gateway.environ({**scope, "method": "GET"}, b""), asked)
        if form.status not in (200, 405):
            await gateway.send_answer(send, form)
            return
    try:
        body = await gateway.read_body(receive, length, asked.max_body_bytes)
    except gateway.TooLarge:
        await gateway.send_answer(send, gateway.answer_of(_too_large(asked)))
        return
    except ConnectionAbortedError:
        return
    request = gateway.environ(scope, body)
    request[ROUTE] = route
    answer = await _answer(request, asked)
    if WATCH in request and answer.status == 200:
        await _stream(request[WATCH], answer, receive, send)
    elif answer.download:
        await _download(answer.download, answer, receive, send, has_body=scope["method"] != "HEAD")
    else:
        await gateway.send_answer(send, answer)


def route_of(path: str) -> ResolverMatch | None:
    try:
        return None if path.startswith(settings.STATIC_URL) else routes.resolve(routed_path(path))
    except Resolver404:
        return None


def serving_for(method: str, path: str, route: ResolverMatch | None) -> serving.Serving:
    if route:
        return serving.serving_of(route.func, method)
    return serving.TABLE if path.startswith(settings.STATIC_URL) else serving.GENERAL


def _is_upload(asked: serving.Serving, length: int | None) -> bool:
    """Whether the body may be larger than an ordinary one, and yet be accepted."""
    size = asked.max_body_bytes if length is None else length
    return settings.MAX_BODY_BYTES < size <= asked.max_body_bytes


async def _answer(request: dict[str, Any], asked: serving.Serving) -> gateway.Answer:
    began = time.perf_counter()
    try:
        answer = await pools.POOLS[asked.pool].run(partial(gateway.call, django, request))
    except pools.Overloaded as refusal:
        answer = gateway.answer_of(errors.overloaded(Request(request), refusal))
    metrics.count(request, answer.status, time.perf_counter() - began)
    return answer


def _too_large(asked: serving.Serving) -> HttpResponse:
    return (
        HttpResponse(asked.too_large, status=413)
        if asked.too_large
        else problems.respond(problems.too_large())
    )


async def _stream(watch: Watch, start: gateway.Answer, receive: gateway.Receive, send: gateway.Send) -> None:
    try:
        with hub.watching(watch) as watcher, metrics.open_stream():
            leaving = asyncio.create_task(gateway.until_disconnected(receive))
            leaving.add_done_callback(lambda _: watcher.close())
            try:
                await gateway.send_stream(send, start, watcher.chunks())
            finally:
                leaving.cancel()
    except TooManyStreams as refusal:
        await gateway.send_answer(send, gateway.answer_of(problems.respond(refusal)))


async def _download(
    file: serving.Download,
    start: gateway.Answer,
    receive: gateway.Receive,
    send: gateway.Send,
    *,
    has_body: bool,
) -> None:
    thread, rest = pools.POOLS["downloads"], iter(file)
    leaving = asyncio.create_task(gateway.until_disconnected(receive))

    async def chunks() -> AsyncIterator[bytes]:
        while has_body and not leaving.done() and (chunk := await thread.run(partial(next, rest, b""))):
            yield chunk

    try:
        await gateway.send_stream(send, start, chunks())
    finally:
        leaving.cancel()
        await thread.run(file.close)  # which drops that thread's connection, if it is broken
