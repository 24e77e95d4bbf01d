"""The other ends, on loopback ports: a web server, a mail server, and a browser's push service."""

import base64
import email
import email.policy
import json
import os
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import http_ece
from aiosmtpd.controller import Controller
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.faults.services import free_port

HANG, HANG_UP, DRIP = "hang", "hang up", "drip"


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes
    answer: object
    at: float

    @property
    def json(self):
        return json.loads(self.body)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body, None, time.monotonic())
        answer = receiver.answer(request) if callable(receiver.answer) else receiver.answer
        receiver.requests.append(request._replace(answer=answer))
        with suppress(OSError):
            self._give(answer)

    do_GET = do_POST

    def _give(self, answer):
        if answer == HANG:
            self.server.closing.wait()
        elif answer == DRIP:
            while not self.server.closing.wait(0.05):
                self.wfile.write(b"H")
        elif answer != HANG_UP:
            self.send_response(answer)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(self.server.text)

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """`answer` is a status, a way to give none, or a function of the request that returns either."""

    request_queue_size = 100

    def __init__(self, answer=200, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.text, self.requests, self.closing = answer, b"", [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def accepted(self):
        return [request for request in self.requests if request.answer in (200, 201)]

    @property
    def items(self):
        return [request.json for request in self.accepted]


class Channel(Receiver):
    """A chat, by Apprise's plain JSON service."""

    @property
    def apprise_url(self):
        return f"json://127.0.0.1:{self.server_port}/a-secret-token"

    @property
    def messages(self):
        return [item["message"] for item in self.items]


class Device(Receiver):
    """A push service together with the browser behind it, which alone can decrypt."""

    def __init__(self):
        super().__init__(201)
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.subscription = {
            "endpoint": self.url,
            "keys": {"p256dh": _text(point), "auth": _text(self._auth)},
        }
        self._taken = 0

    def news(self):
        """What has come since the last time."""
        requests = self.accepted[self._taken :]
        self._taken += len(requests)
        return [
            json.loads(http_ece.decrypt(r.body, private_key=self._key, auth_secret=self._auth))
            for r in requests
        ]

    def titles(self):
        return [message["title"] for message in self.news()]


def _text(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


class Mailbox:
    def __init__(self):
        self.port = free_port()
        self.url, self.answer, self.mails = f"smtp://127.0.0.1:{self.port}", "250 OK", []
        self._server = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=60)

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.answer

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def news(self):
        """What has come since the last time."""
        return [self.mails.pop(0) for _ in range(len(self.mails))]


def path_in(mail, beginning):
    return re.search(rf"https?://[^/]+(/{beginning}/\S+)", mail.get_content())[1]
