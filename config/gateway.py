"""Django as a WSGI application behind ASGI: one hop to a small pool of threads, and back.

Django's own ASGI handler is slower, and takes a new thread and database connection for each request.
"""

import io
import sys
from collections.abc import AsyncIterable, Awaitable, Callable, MutableMapping
from typing import Any, NamedTuple

from django.http import HttpResponse

from duels.web.serving import Download

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Wsgi = Callable[[dict[str, Any], Any], Any]


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    download: Download | None = None  # whose body is yet to be made


class TooLarge(Exception):
    pass


def declared_length(scope: Scope) -> int | None:
    """None for a body that comes in chunks."""
    for name, value in scope["headers"]:
        if name == b"content-length":
            return int(value.lstrip(b"0") or 0)  # HTTP allows more leading zeros than `int` does
        if name == b"transfer-encoding":
            return None
    return 0


async def read_body(receive: Receive, length: int | None, limit: int) -> bytes:
    """All of it, or an error. It is refused as soon as it is known to be past the limit, declared or not."""
    if length and length > limit:
        raise TooLarge
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionAbortedError
        body += message.get("body", b"")
        if len(body) > limit:
            raise TooLarge
        if not message.get("more_body"):
            break
    if length and len(body) < length:
        raise ConnectionAbortedError
    return bytes(body)


def environ(scope: Scope, body: bytes) -> dict[str, Any]:
    host, port = scope.get("server") or ("localhost", 80)
    found = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": (scope.get("client") or ("",))[0],
        "CONTENT_LENGTH": str(len(body)),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:
            continue  # it could pass for the same name with a hyphen, which a proxy vouches for
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        key = name if name == "CONTENT_TYPE" else f"HTTP_{name}"
        found[key] = f"{found[key]}{'; ' if name == 'COOKIE' else ','}{value}" if key in found else value
    return found


def call(wsgi: Wsgi, request: dict[str, Any]) -> Answer:
    started: list[Any] = []
    response = wsgi(request, lambda status, headers: started.extend((int(status[:3]), headers)))
    if isinstance(response, Download):
        return Answer(started[0], started[1], b"", response)
    try:
        return Answer(started[0], started[1], b"".join(response))
    finally:
        response.close()


def answer_of(response: HttpResponse) -> Answer:
    return Answer(response.status_code, list(response.items()), response.content)


async def send_answer(send: Send, answer: Answer) -> None:
    headers = _headers(answer)
    if answer.status not in (204, 304) and not any(name == b"content-length" for name, _ in headers):
        headers.append((b"content-length", b"%d" % len(answer.body)))
    await send({"type": "http.response.start", "status": answer.status, "headers": headers})
    await send({"type": "http.response.body", "body": answer.body})


async def send_stream(send: Send, start: Answer, rest: AsyncIterable[bytes]) -> None:
    """Each chunk waits until the client has taken enough of those before it."""
    headers = [(name, value) for name, value in _headers(start) if name != b"content-length"]
    await send({"type": "http.response.start", "status": start.status, "headers": headers})
    await send({"type": "http.response.body", "body": start.body, "more_body": True})
    async for chunk in rest:
        await send({"type": "http.response.body", "body": chunk, "more_body": True})
    await send({"type": "http.response.body"})


async def until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _headers(answer: Answer) -> list[tuple[bytes, bytes]]:
    return [(name.lower().encode(), value.strip().encode("latin-1")) for name, value in answer.headers]
