"""uvicorn's HTTP, with limits on the size of a request's headers and on the time that it takes to arrive.

uvicorn leaves both to a proxy, and a club runs none. It also drops the body of a request that offers an
upgrade, as Java's client and `curl --http2` do.
"""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from duels.rules.refusals import Invalid, Refusal
from duels.web import problems

MAX_HEAD_BYTES = 64 * 1024
REQUEST_SECONDS = 20
UPLOAD_BYTES = 128 * 1024  # a body that brings this much within REQUEST_SECONDS is given as long again
LINGER_SECONDS = 2


class Connection(HttpToolsProtocol):
    _room = MAX_HEAD_BYTES  # how much more may come before the headers end, or the body goes on
    _uploaded = 0  # since the timer was started
    _timer: asyncio.TimerHandle | None = None
    _is_awaited = True  # the client owes us a request, or the rest of one
    _has_begun = False
    _is_refused = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._is_awaited = True
        while data and not self._is_refused:
            piece, data = data[: self._room], data[self._room :]
            self._room -= len(piece)
            try:
                self.parser.feed_data(piece)
            except httptools.HttpParserUpgrade as upgrade:
                data = self._decline_upgrade() + piece[upgrade.args[0] :] + data
            except httptools.HttpParserError:
                self._refuse(Invalid({"request": "This is not HTTP/1.1 that the server can read."}))
            if not self._room:
                why = f"A request's address and headers are at most {MAX_HEAD_BYTES // 1024} KiB."
                self._refuse(Refusal("headers_too_large", why))
        if self._is_awaited and not self._timer:  # so a request that comes all at once needs no timer
            self._start_timer()

    # What the parser has found

    def on_message_begin(self) -> None:
        self._stop_timer()
        self._is_awaited = self._has_begun = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._room = MAX_HEAD_BYTES
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self.headers = []  # or trailers would join the headers, which a proxy vouches for
        elif self.parser.get_method() == b"CONNECT":
            raise ValueError("This server is no proxy.")

    def on_body(self, body: bytes) -> None:
        self._room = MAX_HEAD_BYTES
        if not self.cycle.response_complete:  # the rest of a refused body earns no time
            self._uploaded += len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._stop_timer()
            self._room, self._has_begun = MAX_HEAD_BYTES, False
            self._is_awaited = self.cycle.response_complete  # answered early, so uvicorn will not time it
            super().on_message_complete()

    def _decline_upgrade(self) -> bytes:
        """The parser has skipped the body. A new one must read the same request, without the offer."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        headers = (b"%s:%s\r\n" % header for header in self.headers if header[0] != b"upgrade")
        self.parser = httptools.HttpRequestParser(self)
        return b"%s %s HTTP/%s\r\n%s\r\n" % (method, self.url, version, b"".join(headers))

    # Giving up on a client

    def _start_timer(self) -> None:
        self._timer = self.loop.call_later(REQUEST_SECONDS, self._time_out)

    def _stop_timer(self) -> None:
        self._uploaded = 0
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _time_out(self) -> None:
        is_uploading = self._uploaded >= UPLOAD_BYTES
        self._stop_timer()
        if is_uploading or self._is_answering_earlier_request():
            self._start_timer()
        elif self._has_begun:
            why = f"The request did not arrive within {REQUEST_SECONDS} seconds. Send it again."
            self._refuse(Refusal("request_timeout", why))
        else:
            self.transport.close()

    def _is_answering_earlier_request(self) -> bool:
        cycle = self.cycle
        return bool(self.pipeline or (cycle and not cycle.more_body and not cycle.response_complete))

    def _refuse(self, refusal: Refusal) -> None:
        """Closing at once, with bytes unread, would reset the connection before the client reads why."""
        if self._is_refused:
            return
        self._is_refused = True
        self._stop_timer()
        self._timer = self.loop.call_later(LINGER_SECONDS, self.transport.abort)
        is_answered = self.cycle and self.cycle.scope is self.scope and self.cycle.response_started
        if self.transport.is_closing() or self._is_answering_earlier_request():
            self.transport.close()
            return
        if not (self._has_begun and is_answered):
            self.transport.write(_last_answer(refusal))
        if self.cycle:
            self.cycle.disconnected = True
        self.transport.write_eof()


def _last_answer(refusal: Refusal) -> bytes:
    problem = problems.respond(refusal)
    problem["Content-Length"], problem["Connection"] = len(problem.content), "close"
    return STATUS_LINE[problem.status_code] + problem.serialize()
