"""What streams ask of the server as a whole."""

import resource
import signal
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg
import pytest

from duels.web.live.limits import MAX_STREAMS_PER_ADDRESS
from tests.helpers import eventually
from tests.listener import Listener

pytestmark = pytest.mark.server


@pytest.fixture
def few_open_files():
    """A soft limit for the server to inherit, and a function that lifts it again for the test."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (512, hard))
    yield lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2_048), hard))
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_a_full_house_holds_no_threads_refuses_one_more_and_ends_with_the_server(site, few_open_files):
    site.serve(DUELS_RATE_LIMITS="on")
    few_open_files()
    [ada] = site.players("ada")
    duel = ada.open()
    listener = Listener(ada, f"/duels/{duel}/live")
    listener.next("duel")
    if url := site.env.get("DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as database:
            database.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        eventually(lambda: ada.send("POST", f"/api/v1/duels/{duel}/start", b"").status_code == 200)
    else:
        ada.start(duel)
    assert listener.next("game")["step"] == 0

    def is_let_in(streams):
        stream = streams.enter_context(socket.create_connection(("127.0.0.1", urlsplit(site.url).port), 60))
        stream.sendall(b"GET /api/v1/live HTTP/1.1\r\nHost: localhost\r\n\r\n")
        return stream.recv(4_096).startswith(b"HTTP/1.1 200")

    with ExitStack() as streams:
        assert all(is_let_in(streams) for _ in range(MAX_STREAMS_PER_ADDRESS - 2))
        with ExitStack() as last:
            assert is_let_in(last)
            site.anyone.get("/live", expect="rate_limited")
        eventually(lambda: is_let_in(streams))
        assert site.children("web")[0].num_threads() < 20
        site.process.send_signal(signal.SIGINT)
        site.process.wait(60)
    eventually(lambda: listener.ended)
    assert "timeout graceful shutdown" not in site.log.read_text()
    assert url or "Traceback" not in site.log.read_text()
