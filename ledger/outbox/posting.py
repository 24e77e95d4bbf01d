"""One POST to someone else's server: to a checked address, with no redirect, and within a fixed time."""

import http.client
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit

from ledger.outbox import destinations

TIMEOUT_SECONDS = 10
ADDRESSES_TRIED = 3
ANSWER_LENGTH = 200


class Answer(NamedTuple):
    """With no status, none came, and `text` says why."""

    status: int | None
    text: str

    @property
    def is_success(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def is_down(self) -> bool:
        """The receiver would answer anything else the same way."""
        return self.status in (None, 429, 502, 503, 504)


def post(url: str, body: bytes, headers: Mapping[str, str]) -> Answer:
    parts = urlsplit(url)
    host, is_tls = parts.hostname or "", parts.scheme == "https"
    deadline = time.monotonic() + TIMEOUT_SECONDS
    try:
        with ExitStack() as stack:
            line = stack.enter_context(_connect(host, parts.port or (443 if is_tls else 80), deadline))
            stack.enter_context(_cut_off_at(deadline, line))
            connection = http.client.HTTPConnection(parts.netloc)
            connection.sock = _tls().wrap_socket(line, server_hostname=host) if is_tls else line
            stack.callback(connection.close)
            path = urlunsplit(("", "", parts.path or "/", parts.query, ""))
            connection.request("POST", path, body, {"User-Agent": "blackjack-duels", **headers})
            response = stack.enter_context(connection.getresponse())
            return Answer(response.status, _beginning_of(response))
    except (destinations.BadDestination, OSError, http.client.HTTPException) as error:
        is_late = isinstance(error, TimeoutError) or time.monotonic() >= deadline
        return Answer(None, f"No answer came in {TIMEOUT_SECONDS} s." if is_late else _one_line(str(error)))


def _connect(host: str, port: int, deadline: float) -> socket.socket:
    *others, last = destinations.addresses_of(host)[:ADDRESSES_TRIED]
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, port), TIMEOUT_SECONDS / (ADDRESSES_TRIED + 1))
    return socket.create_connection((last, port), max(0.1, deadline - time.monotonic()))


@contextmanager
def _cut_off_at(deadline: float, line: socket.socket) -> Iterator[None]:
    """A socket's own timeout begins again with each byte, so a slow drip would never end."""
    line.settimeout(TIMEOUT_SECONDS)
    with line.dup() as copy:  # TLS takes over the original

        def cut() -> None:
            with suppress(OSError):
                copy.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _beginning_of(response: http.client.HTTPResponse) -> str:
    """The status is the answer, whatever becomes of the body."""
    with suppress(OSError, http.client.HTTPException):
        return _one_line(response.read(ANSWER_LENGTH).decode(errors="replace"))
    return ""


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))[:ANSWER_LENGTH]
