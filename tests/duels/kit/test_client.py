"""The kit's client, against a loopback server that gives the answers that a test lists."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from django.core.management import CommandError
from django.utils.http import http_date

from duels.kit import client
from duels.kit.client import Client
from tests.helpers import duelctl


@pytest.fixture
def server():
    """Each of its `answers` is a status, headers and a body, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if answer := server.answers.pop(0):
                status, headers, body = answer
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The client's clock moves only as it waits."""
    waits = []
    now = SimpleNamespace(sleep=waits.append, monotonic=lambda: sum(waits), time=lambda: 1_000)
    monkeypatch.setattr(client, "time", now)
    return waits


@pytest.fixture
def run(write, monkeypatch):
    def run(url, *options, token="secret", text="choose = print"):
        monkeypatch.setenv("DUELS_TOKEN", token)
        with pytest.raises(CommandError) as caught:
            duelctl("bot", "run", write("mine.py", text), "--url", url, *options)
        return str(caught.value)

    return run


def test_it_waits_as_long_as_it_is_told_and_asks_again(server, waits):
    server.answers = [
        (429, {"Retry-After": "40"}, {}),
        (503, {"Retry-After": http_date(1_007)}, {}),
        (502, {}, "Bad gateway"),
        None,
        (200, {}, {"username": "hal"}),
    ]
    assert Client(server.url, "secret", print).sign_in() == "hal"
    assert waits == pytest.approx([40, 7, 1.25, 1.25], abs=0.25)


def test_it_reads_every_page_of_a_list(server):
    more = "https://public.invalid/api/v1/tournaments?cursor=2"
    server.answers = [(200, {}, {"results": [1], "next": more}), (200, {}, {"results": [2], "next": None})]
    assert list(Client(server.url, "secret", print).get_all("/tournaments")) == [1, 2]


@pytest.mark.parametrize(
    ("answer", "saying"),
    [
        ((401, {}, {}), "refuses the token in DUELS_TOKEN"),
        ((404, {}, "Not here"), "does not answer as a duels server"),
        ((200, {}, "Welcome"), "does not answer as a duels server"),
        ((301, {"Location": "/elsewhere"}, ""), "redirects to /elsewhere"),
    ],
)
def test_a_wrong_token_or_server_ends_it(server, run, answer, saying):
    server.answers = [answer]
    assert saying in run(server.url)


def test_an_address_that_never_answers_ends_it(run, waits):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "Connection refused. Check --url" in run(f"http://127.0.0.1:{unused.getsockname()[1]}")
    assert sum(waits) > client.FIRST_ANSWER_SECONDS


def test_bad_arguments_end_it_before_it_plays(server, run):
    assert "--url must be a server's address" in run("127.0.0.1:8000")
    assert "Set DUELS_TOKEN" in run(server.url, token=" ")
    assert "has no function `choose`" in run(server.url, text="")
    assert "--only needs" in run(server.url, "--only", "k7m2")
    server.answers = [(200, {}, {"username": "hal"}), (404, {}, ""), (404, {}, "")]
    assert "--only takes the id" in run(server.url, "--arenas", "--only", "k7m2")
