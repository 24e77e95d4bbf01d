"""What a real server makes of the bytes on a connection."""

import json
import os
import select
import socket
import subprocess
import time
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest

from tests.helpers import eventually
from tests.listener import Listener
from tests.server import PASSWORD, RemoteApi, Site

pytestmark = pytest.mark.server
HOUSE = b'{"opponent":"house"}'
CHUNKED = "Transfer-Encoding: chunked"
H2C = ("Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA")
SHORT_SECONDS = 3
IMPATIENT_SETTINGS = f"""
from config.settings import *

def impatient(get_response):
    from config import connections
    connections.REQUEST_SECONDS = {SHORT_SECONDS}
    return get_response

MIDDLEWARE = ["impatient_settings.impatient", *MIDDLEWARE]
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    with Site(tmp_path_factory.mktemp("connections"), template=migrated) as site:
        yield site.serve()
        assert "Traceback" not in site.log.read_text()


@pytest.fixture(scope="module")
def ada(site):
    return site.players("ada")[0]


def head(line, *headers, by=None):
    token = [f"{name}: {value}" for name, value in by.headers.items()] if by else []
    return "\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *token, *headers, "", ""]).encode()


def connect(site, *parts):
    wire = socket.create_connection(("127.0.0.1", urlsplit(site.url).port), timeout=60)
    for part in parts:
        wire.sendall(part)
    return wire


def answer(wire):
    response = HTTPResponse(wire)
    response.begin()
    return response.status, response.read()


def refusal(wire):
    """Which must be the last thing on its connection."""
    with wire:
        status, body = answer(wire)
        assert wire.recv(1) == b""
    return status, json.loads(body)["code"]


def test_an_offer_of_http2_is_declined_and_the_body_kept(site, ada):
    curl = ["curl", "--silent", "--noproxy", "*", "--http2", f"{site.url}/api/v1/duels", "--data", HOUSE]
    done = subprocess.run(
        [*curl, "-H", f"Authorization: {ada.headers['Authorization']}"], capture_output=True
    )
    assert "house" in json.loads(done.stdout)["players"]

    length, chunks = f"Content-Length: {len(HOUSE)}", b"%x\r\n%s\r\n0\r\n\r\n" % (len(HOUSE), HOUSE)
    with connect(site) as wire:
        for headers, body in [
            ((*H2C, length), HOUSE),
            ((*H2C, CHUNKED), chunks),
            (("Connection: upgrade, close", "Upgrade: websocket", length), HOUSE),
        ]:
            wire.sendall(head("GET /healthz", *H2C))
            assert answer(wire)[0] == 200
            wire.sendall(head("POST /api/v1/duels", *headers, by=ada) + body)
            assert "house" in json.loads(answer(wire)[1])["players"]

    with connect(site, head("POST /api/v1/duels", *H2C, length, "Expect: 100-continue", by=ada)) as wire:
        assert wire.recv(100).startswith(b"HTTP/1.1 100 ")  # so the body comes apart from its headers
        wire.sendall(HOUSE)
        assert "house" in json.loads(answer(wire)[1])["players"]


def test_a_body_that_never_comes_whole_does_nothing(site, ada):
    before = site.anyone.all("/duels")
    for offer in ((), H2C):
        for framing, part in [("Content-Length: 20", b""), ("Content-Length: 20", b"{}"), (CHUNKED, b"")]:
            with connect(site, head("POST /api/v1/duels", *offer, framing, by=ada), part) as wire:
                wire.shutdown(socket.SHUT_WR)
                assert wire.recv(100) == b""
    assert site.anyone.all("/duels") == before


def test_odd_framing_is_no_error_of_ours(site):
    for request, status in [
        (head("POST /api/v1/tokens", f"Content-Length: {'0' * 5_000}2") + b"{}", 400),
        (head("CONNECT /healthz", *H2C), 400),
        (b"nonsense\r\n\r\n", 400),
        (head("GET /healthz", CHUNKED) + b"0\r\nHost: a-trailer-is-no-header\r\n\r\n", 200),
    ]:
        with connect(site, request) as wire:
            assert answer(wire)[0] == status


def test_headers_may_take_64_kib_in_each_request_and_no_more(site):
    def of_size(size):
        return head("GET /healthz", "X: " + "x" * (size - len(head("GET /healthz", "X: "))))

    wire = connect(site)
    for _ in range(3):
        wire.sendall(of_size(64 * 1024))
        assert answer(wire)[0] == 200
    wire.sendall(of_size(64 * 1024 + 1))
    assert refusal(wire) == (431, "headers_too_large")


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (b"GET /", b"x"),
        (b"GET / HTTP/1.1\r\nX: ", b"x"),
        (b"GET / HTTP/1.1\r\n", b"X: x\r\n"),
        (head("POST /api/v1/tokens", CHUNKED) + b"0\r\nX: ", b"x"),
    ],
    ids=["address", "one header", "many headers", "trailer"],
)
def test_endless_headers_are_refused_before_they_end(site, start, filler):
    assert refusal(connect(site, start, filler * 2**18)) == (431, "headers_too_large")


def test_a_large_upload_is_not_waited_for_unless_an_operator_sends_it(site):
    upload = head("POST /admin/tournaments/tournament/any/decide/roster/", f"Content-Length: {2**24}")
    for request in (upload, upload.replace(b"Content-Length: %d" % 2**24, CHUNKED.encode())):
        with connect(site, request) as wire:
            assert b"location: /admin/login/" in wire.recv(4096)


def test_slow_requests_time_out_but_streams_and_steady_uploads_do_not(tmp_path, migrated):
    with Site(tmp_path, template=migrated) as site:
        (tmp_path / "impatient_settings.py").write_text(IMPATIENT_SETTINGS)
        [made] = site.duelctl("player", "create", "olga", "--staff")
        python_path = os.pathsep.join([str(tmp_path), site.env.get("PYTHONPATH", "")])
        site.serve(DJANGO_SETTINGS_MODULE="impatient_settings", PYTHONPATH=python_path)
        olga = RemoteApi(site, "olga", made["token"])
        cup = olga.post("/tournaments", {"name": "Cup", "stages": [{"format": "swiss"}]})["id"]
        upload_head, upload = roster_upload(site, made["link"], cup)
        duel = olga.open()
        stream = Listener(olga, f"/duels/{duel}/live")
        silent, idle, blank = connect(site), *(connect(site, head("GET /healthz")) for _ in range(2))
        assert [answer(idle)[0], answer(blank)[0]] == [200, 200]
        blank.sendall(b"\r\n")

        post = head("POST /api/v1/duels", "Content-Length: 1000", by=olga)
        stalled = [connect(site, part) for part in (b"GET / HT", post, upload_head + upload[: 2**18])]
        dripping = [connect(site, part) for part in (b"GET / HTTP/1.1\r\nX: ", post, upload_head)]
        with connect(site, upload_head) as steady:
            for start in range(0, len(upload), 2**17):
                steady.sendall(upload[start : start + 2**17])
                drip(dripping)
                time.sleep(SHORT_SECONDS / 16)
            status, page = answer(steady)
        assert (status, b"newcomer" in page) == (200, True)

        eventually(lambda: not drip(dripping))
        assert [refusal(wire) for wire in stalled + dripping] == [(408, "request_timeout")] * 6
        with silent, blank, idle:
            assert [silent.recv(1), blank.recv(1)] == [b"", b""]
            idle.sendall(head("GET /healthz"))
            assert answer(idle)[0] == 200
        olga.play(duel)
        eventually(lambda: (stream.latest("game") or {}).get("end"))
        assert "Traceback" not in site.log.read_text()


def drip(wires):
    """Sends one more byte on each that has no answer yet, and returns those."""
    unanswered = set(wires) - set(select.select(wires, [], [], 0)[0])
    for wire in unanswered:
        wire.sendall(b" ")
    return unanswered


def roster_upload(site, link, cup):
    """The head and the body of 4 MiB, as the browser of the operator with this password link sends them."""
    page = site.http.get(site.url + urlsplit(link).path, follow_redirects=True)
    passwords = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    site.http.post(page.url, data=passwords | {"csrfmiddlewaretoken": site.http.cookies["csrftoken"]})
    path = f"/admin/tournaments/tournament/{cup}/decide/roster/"
    fields = {"create": "on", "csrfmiddlewaretoken": site.http.cookies["csrftoken"]}
    roster = b"username,notes\n" + b"".join(b"newcomer%d,%s\n" % (n, b"x" * 2**16) for n in range(64))
    request = site.http.build_request("POST", site.url + path, data=fields, files={"file": ("a.csv", roster)})
    headers = (f"{name}: {request.headers[name]}" for name in ("Cookie", "Content-Type", "Content-Length"))
    return head(f"POST {path}", *headers), request.read()
