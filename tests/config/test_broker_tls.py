"""`rediss://`, against a real Redis whose certificate for 127.0.0.1 a private authority has signed."""

import os
import shutil
import socket
import subprocess
from contextlib import suppress

import pytest

from tests.faults.services import free_port
from tests.helpers import eventually

NEW_CERTIFICATE = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
AUTHORITY = "-subj /CN=authority -addext keyUsage=keyCertSign -keyout ca.key -out ca.pem"
SERVER = (
    "-subj /CN=redis -CA ca.pem -CAkey ca.key -keyout redis.key -out redis.pem"
    " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
)

pytestmark = [
    pytest.mark.server,
    pytest.mark.skipif(not shutil.which("redis-server") and not os.environ.get("CI"), reason="Needs Redis"),
]


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    for which in (AUTHORITY, SERVER):
        subprocess.run(f"{NEW_CERTIFICATE} {which}".split(), cwd=folder, capture_output=True, check=True)
    listening = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no"
    command = f"redis-server {listening} --tls-cert-file redis.pem --tls-key-file redis.key".split()

    def listens():
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(listens)
            yield {"port": port, "ca": folder / "ca.pem"}
        finally:
            process.kill()


def connecting(site, url):
    """What goes wrong for the worker's connection, and for beat's."""
    script = """
from config.celery import app
for connect in (app.connection_for_read, app.connection_for_write):
    try:
        connect().channel().client.ping()
        print("nothing")
    except Exception as error:
        print(error)
"""
    command = [site.program[0], "-c", script]
    env = site.env | {"CELERY_BROKER_URL": url}
    return subprocess.check_output(command, env=env, cwd=site.folder, text=True).splitlines()


@pytest.mark.parametrize(
    ("url", "wrong"),
    [
        ("rediss://127.0.0.1:{port}/0", "certificate verify failed"),
        ("rediss://localhost:{port}/0?ssl_ca_certs={ca}", "Hostname mismatch"),
        ("rediss://127.0.0.1:{port}/0?ssl_ca_certs={ca}", "nothing"),
        ("rediss://localhost:{port}/0?ssl_cert_reqs=none", "nothing"),
    ],
)
def test_the_certificate_and_its_name_are_checked_unless_the_url_says_not(site, tls, url, wrong):
    assert [wrong in line for line in connecting(site, url.format(**tls))] == [True, True]


@pytest.mark.parametrize("query", ["ssl_ca_certs=/missing.pem", "ssl_cert_reqs=maybe"])
def test_a_bad_option_is_named_in_one_line(site, query):
    done = site.run("log", CELERY_BROKER_URL=f"rediss://:secret@127.0.0.1/0?{query}")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"CELERY_BROKER_URL: {query.partition('=')[0]}" in done.stderr
    assert "secret" not in done.stderr
