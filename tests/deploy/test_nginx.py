"""The units' own commands, behind a real nginx with the shipped site."""

import os
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import httpx
import pytest

from duels.players.lockout import MAX_FAILURES
from tests.deploy import shipped
from tests.helpers import eventually
from tests.listener import Listener
from tests.server import PASSWORD, Site
from tournaments.imports import rosters

pytestmark = [
    pytest.mark.server,
    pytest.mark.skipif(not shipped.NGINX and not os.environ.get("CI"), reason="nginx is not installed"),
]


def is_ready(site, port):
    with suppress(httpx.TransportError):
        return site.http.get(f"http://127.0.0.1:{port}/readyz").status_code == 200


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deploy")
    nginx = shipped.Nginx(folder)
    ports = nginx.ports
    with Site(folder) as site, ExitStack() as running:

        def keep(process):
            running.enter_context(process)
            running.callback(process.kill)
            return process

        site.url, site.plain_url = nginx.url, f"http://127.0.0.1:{ports['80']}"
        site.env |= {"DUELS_PUBLIC_URL": site.url, "DUELS_PROXIES": shipped.environment()["DUELS_PROXIES"]}
        site.env["DUELS_RATE_LIMITS"] = "off"  # for the polling; the lockout stays on
        site.http.close()
        site.client, site.http = nginx.client, nginx.client()
        migrated = site.run(*shipped.arguments("duels-migrate.service"))
        assert migrated.returncode == 0, migrated.stderr
        commands = [
            tuple(ports.get(word, word) for word in words)
            for words in map(shipped.arguments, shipped.services())
            if words != ["beat"] or "CELERY_BROKER_URL" in site.env  # without Redis, each worker has its own
        ]
        services = {}

        def once_running(probe):
            """Restarts what has ended, as systemd would: on a busy machine a worker can seem stalled."""

            def restart_and_probe():
                for command in commands:
                    if command not in services or services[command].poll() is not None:
                        services[command] = keep(site.spawn(*command))
                return probe()

            eventually(restart_and_probe, seconds=300)

        site.once_running = once_running
        once_running(lambda: is_ready(site, ports["8001"]) and is_ready(site, ports["8002"]))
        running.enter_context(nginx)
        once_running(site.is_ready)
        yield site


def test_the_separate_services_play_a_tournament_between_them(deployed):
    [olga] = deployed.players("olga", staff=True)
    definition = {"name": "Cup", "stages": [{"format": "single_elimination"}], "rules": {"hands": 1}}
    cup = olga.post("/tournaments", definition)["id"]
    deployed.duelctl("tournament", "fill", cup, "--bots", 2)
    olga.post(f"/tournaments/{cup}/start")
    deployed.once_running(lambda: olga.get(f"/tournaments/{cup}")["status"] == "finished")


def test_an_event_stream_arrives_live(deployed):
    ada, bob = deployed.players("ada", "bob")
    duel = ada.open()
    listener = Listener(ada, f"/duels/{duel}/live")
    assert listener.next("duel")["status"] == "open"
    bob.post(f"/duels/{duel}/join")
    eventually(lambda: listener.latest("duel")["status"] != "open")
    assert not listener.ended


def test_the_clients_own_address_is_locked_out_whatever_it_claims(deployed):
    deployed.sign_up("eve")

    def sign_in(address, claiming, password):
        with deployed.client(address) as http:
            body = {"username": "eve", "password": password}
            return http.post("/api/v1/tokens", json=body, headers={"X-Forwarded-For": claiming}).status_code

    assert {sign_in("127.0.0.2", f"127.0.1.{n}", "a guess") for n in range(MAX_FAILURES)} == {401}
    assert sign_in("127.0.0.2", "127.0.0.3", PASSWORD) == 429
    assert sign_in("127.0.0.3", "127.0.0.2", PASSWORD) == 201


def test_the_largest_roster_reaches_the_admin(deployed):
    [made] = deployed.duelctl("player", "create", "otto", "--staff")
    (deployed.folder / "cup.json").write_text('{"name": "Big", "stages": [{"format": "swiss"}]}')
    cup = deployed.duelctl("tournament", "create", "cup.json")["id"]
    roster = b"username,notes\n" + b"".join(b"member%d,%s\n" % (n, b"x" * 20_000) for n in range(104))
    with deployed.client() as http:

        def post(path, fields, **options):
            page = http.get(path, follow_redirects=True)
            fields = fields | {"csrfmiddlewaretoken": http.cookies["csrftoken"]}
            return http.post(page.url, data=fields, headers={"Origin": deployed.url}, **options)

        post(made["link"], {"new_password1": PASSWORD, "new_password2": PASSWORD})  # which signs in
        files = {"file": ("club.csv", roster.ljust(rosters.MAX_BYTES, b"\n"))}
        answer = post(f"/admin/tournaments/tournament/{cup}/decide/roster/", {"create": "on"}, files=files)
    assert answer.status_code == 200
    assert "member103" in answer.text


def test_no_log_records_a_password_link(deployed):
    [made] = deployed.duelctl("player", "create", "pia")
    path = urlsplit(made["link"]).path
    assert deployed.http.get(deployed.plain_url + path).headers["Location"].startswith("https://")
    assert deployed.http.get(made["link"]).status_code < 400
    deployed.http.get(f"/login?next={path}", headers={"Referer": made["link"]})
    access = deployed.folder / "duels.access.log"
    eventually(lambda: '"GET /login"' in access.read_text())
    assert '"GET /password/..."' in access.read_text()
    assert not any(path.rpartition("/")[2] in log.read_text() for log in deployed.folder.glob("*.log"))
