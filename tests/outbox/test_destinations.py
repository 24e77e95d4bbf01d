"""The guard on where the server connects. No name is really resolved, and only our receiver is reached."""

import socket
import ssl
import subprocess

import pytest
from django.core.management.base import CommandError

from ledger.outbox import destinations, posting
from tests.helpers import duelctl
from tests.outbox.receivers import DRIP, HANG, Channel, Device, Receiver
from tests.outbox.worker import pass_time, send
from tests.tournaments.evening import Evening

PUBLIC = "1.2.3.4"
NOT_PUBLIC = [
    *("127.0.0.1", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1"),
    *("224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fc00::1", "fec0::1", "ff02::1"),
    *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001:db8::1"),
]


@pytest.fixture(autouse=True)
def names(start, settings, monkeypatch):
    """What each name resolves to. A connection to anywhere but this machine is refused before it is tried."""
    settings.WEBHOOKS_PRIVATE = False
    known, connect = {"hooks.test": [PUBLIC], "127.0.0.1": ["127.0.0.1"]}, socket.socket.connect

    def resolve(host):
        if host not in known:
            raise socket.gaierror
        return known[host]

    def connect_here(self, address):
        assert address[0] == "127.0.0.1"
        return connect(self, address)

    monkeypatch.setattr(destinations, "resolve", resolve)
    monkeypatch.setattr(socket.socket, "connect", connect_here)
    return known


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_one_address_that_is_not_public_refuses_a_host(names, address):
    destinations.check_url("https://hooks.test/")
    names["hooks.test"].append(address)
    with pytest.raises(destinations.BadDestination, match=r"not public.*DUELS_WEBHOOKS_PRIVATE=on"):
        destinations.check_url("https://hooks.test/")


def test_public_addresses_of_both_kinds_pass():
    assert all(map(destinations.is_public, [PUBLIC, f"::ffff:{PUBLIC}", "2a00::1"]))


@pytest.mark.parametrize(
    ("url", "saying"),
    [
        ("http://127.0.0.1/", "not public"),
        ("https://unknown.test/", "cannot be found"),
        ("ftp://hooks.test/", "begins with https://"),
        ("hooks.test", "begins with https://"),
        ("https://hooks.test:99999/", "begins with https://"),
        ("https://[hooks.test/", "begins with https://"),
        ("https://hooks.test/a b", "no spaces"),
        ("https://me:secret@hooks.test/", "password"),
        ("https://hooks.test/" + "a" * 2_000, "2,000"),
    ],
)
def test_a_bad_destination_is_refused_when_it_is_added(olga, url, saying):
    assert saying in olga.post("/webhooks", {"url": url}, expect=400)["errors"]["url"][0]
    with pytest.raises(CommandError, match=saying):
        duelctl("webhook", "add", url)
    assert olga.all("/webhooks") == []


def test_a_name_that_turns_private_later_is_refused_on_connecting(
    names, receiver, ada, bob, olga, clock, settings
):
    hook = olga.post("/webhooks", {"url": f"http://hooks.test:{receiver.server_port}/"})["id"]
    names["hooks.test"] = ["127.0.0.1"]
    ada.beat(bob)
    send()
    [delivery] = olga.all(f"/webhooks/{hook}/deliveries")
    assert "not public" in delivery["answer"]
    assert receiver.requests == []
    settings.WEBHOOKS_PRIVATE = True
    pass_time(clock, 5)
    assert [request.headers["host"] for request in receiver.requests] == [
        f"hooks.test:{receiver.server_port}"
    ]


def test_a_push_endpoint_passes_the_same_guard(names, start, ada, clock):
    device = start(Device())
    for endpoint, saying in (("https://127.0.0.1/", "not public"), ("http://hooks.test/", "https://")):
        refusal = ada.post("/me/subscriptions", device.subscription | {"endpoint": endpoint}, expect=400)
        assert saying in refusal["errors"]["endpoint"][0]
    ada.post(
        "/me/subscriptions", device.subscription | {"endpoint": f"https://hooks.test:{device.server_port}/"}
    )
    names["hooks.test"] = ["127.0.0.1"]
    device.verify_request = lambda *_: device.requests.append("a connection")
    send()
    assert device.requests == []


def test_so_does_a_host_that_a_chats_url_names(start, olga, clock, settings):
    channel = start(Channel())
    with pytest.raises(CommandError, match="not public"):
        duelctl("chat", "add", channel.apprise_url)
    settings.WEBHOOKS_PRIVATE = True
    duelctl("chat", "add", channel.apprise_url)
    settings.WEBHOOKS_PRIVATE = False
    Evening(olga, 2)
    send()
    assert channel.requests == []


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_is_followed(start, db, settings, status):
    settings.WEBHOOKS_PRIVATE, channel = True, start(Channel(status))
    assert posting.post(channel.url, b"{}", {}).status == status
    chat = duelctl("chat", "add", channel.apprise_url, "--json")["id"]
    with pytest.raises(CommandError, match="did not take"):
        duelctl("chat", "test", chat)
    assert [request.path for request in channel.requests] == ["/hook", "/a-secret-token"]


@pytest.mark.parametrize("answer", [HANG, DRIP])
def test_a_receiver_that_never_ends_its_answer_is_cut_off(start, settings, monkeypatch, answer):
    settings.WEBHOOKS_PRIVATE = True
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.3)
    assert posting.post(start(Receiver(answer)).url, b"{}", {}) == (None, "No answer came in 0.3 s.")


def test_https_checks_the_certificate_against_the_name(names, start, settings, monkeypatch, tmp_path):
    settings.WEBHOOKS_PRIVATE = True
    names["hooks.test"] = names["other.test"] = ["127.0.0.1"]
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=x"
    command = ["openssl", *request.split(), "-addext", "subjectAltName=DNS:hooks.test"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(tmp_path / "cert", tmp_path / "key")
    port = start(Receiver(tls=tls)).server_port
    assert "certificate verify failed" in posting.post(f"https://hooks.test:{port}/", b"{}", {}).text
    monkeypatch.setattr(posting, "_tls", lambda: ssl.create_default_context(cafile=tmp_path / "cert"))
    assert posting.post(f"https://hooks.test:{port}/", b"{}", {}).status == 200
    assert "mismatch" in posting.post(f"https://other.test:{port}/", b"{}", {}).text
