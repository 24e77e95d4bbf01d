"""One site on two hosts, one of whose clocks is wrong."""

import os
import time
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http.cookies import SimpleCookie

import pytest
from standardwebhooks import Webhook

from duels.players import lockout
from tests.deploy.shipped import NGINX
from tests.faults.rig import needs_services
from tests.faults.services import PGBOUNCER
from tests.helpers import eventually
from tests.hosts.cluster import GAME_SECONDS, PATIENCE_SECONDS, SKEW_SECONDS, Cluster
from tests.hosts.trial import CUP, MATCHES, SLACK, PacedCrowd, Trial
from tests.outbox.receivers import Receiver
from tests.server import PASSWORD, RemoteApi

pytestmark = [
    pytest.mark.server,
    needs_services,
    pytest.mark.skipif(
        not (NGINX and PGBOUNCER) and not os.environ.get("CI"), reason="Needs nginx and PgBouncer."
    ),
]


@pytest.fixture(scope="module")
def cluster():
    with Cluster() as cluster:
        yield cluster


def is_between(since, told):
    return since - SLACK <= told <= datetime.now(UTC) + SLACK


def cookies(answer):
    return SimpleCookie("; ".join(answer.headers.get_list("Set-Cookie")))


def test_one_hosts_clock_is_ahead_and_both_keep_to_the_databases(cluster):
    for host, skew in [(cluster.punctual, 0), (cluster.ahead, SKEW_SECONDS)]:
        since = datetime.now(UTC)
        cookie = cookies(host.http.get(f"{host.url}/login"))["csrftoken"]  # Django dates it by the machine
        own_time = parsedate_to_datetime(cookie["expires"]) - timedelta(seconds=int(cookie["max-age"]))
        assert is_between(since, own_time - timedelta(seconds=skew))

        idler, since = host.serving(cluster.idler), datetime.now(UTC)
        deadline = datetime.fromisoformat(idler.start(idler.open())["deadline"])
        assert is_between(since, deadline - timedelta(seconds=GAME_SECONDS))


def test_a_token_from_one_host_works_on_the_other_until_it_is_revoked(cluster):
    for one, other in cluster.each_way():
        name = f"token-{one.folder.name}"
        made = one.anyone.post("/players", {"username": name, "password": PASSWORD}, expect=201)
        player = RemoteApi(one, name, made["token"])
        assert other.serving(player).get("/me")["username"] == name
        player.delete("/tokens/current")
        other.serving(player).get("/me", expect=401)


def test_a_form_and_a_session_from_one_host_work_on_the_other(cluster):
    for one, other in cluster.each_way():
        name = one.sign_up(f"session-{one.folder.name}").name
        csrf = cookies(one.http.get(f"{one.url}/login"))["csrftoken"].value
        fields = {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": csrf}
        headers = {"Cookie": f"csrftoken={csrf}", "Origin": cluster.nginx.url}
        session = cookies(other.http.post(f"{other.url}/login", data=fields, headers=headers))["sessionid"]
        me = one.http.get(f"{one.url}/api/v1/me", headers={"Cookie": f"sessionid={session.value}"})
        assert me.json()["username"] == name


def test_the_hosts_count_wrong_passwords_together_and_agree_when_the_lockout_ends(cluster):
    guess = {"username": cluster.site.sign_up("eve").name, "password": "a guess"}
    for number in range(lockout.MAX_FAILURES):
        cluster.hosts[number % 2].anyone.post("/tokens", guess, expect=401)
    since = time.monotonic()
    answers = [host.http.post(f"{host.url}/api/v1/tokens", json=guess) for host in cluster.hosts]
    assert [answer.status_code for answer in answers] == [429, 429]
    first, second = (int(answer.headers["Retry-After"]) for answer in answers)
    assert abs(first - second) <= time.monotonic() - since + SLACK.seconds


def test_a_tournament_is_played_while_each_part_is_killed_in_turn(cluster):
    site, (one, other) = cluster.site, cluster.hosts
    [olga] = site.players("olga", staff=True)
    cup = olga.post("/tournaments", CUP)["id"]
    for player in cluster.players:
        player.post(f"/tournaments/{cup}/enter")
    crowd = cluster.admit(PacedCrowd([site.url], cluster.players, verify=cluster.nginx.trust))

    with Receiver() as receiver:
        secret = olga.post("/webhooks", {"url": receiver.url})["secret"]
        cursor = olga.get("/feed?after=latest")["cursor"]
        olga.post(f"/tournaments/{cup}/start")
        with crowd:
            trial = Trial(cluster, crowd, cup, watcher=olga)
            trial.stops_without(cluster.postgres)
            trial.stops_without(cluster.pgbouncer)
            trial.waits_for(cluster.redis)
            trial.waits_for(cluster.nginx)
            trial.stops_without(one.web, other.web)
            for part in (one.web, other.web, one.worker, other.worker, one.beat, other.beat):
                trial.plays_without(part)

        assert eventually(lambda: olga.get(f"/tournaments/{cup}")["champion"]) == "flo"
        matches = olga.all(f"/tournaments/{cup}/matches")
        assert [(m["decided_by"], len(m["duels"])) for m in matches] == [("play", 1)] * sum(MATCHES)
        cluster.check_ledger()

        news = {(item["id"], item["type"]) for item in olga.all(f"/feed?after={cursor}")}
        assert [type for _, type in news].count("match.finished") == sum(MATCHES)
        eventually(lambda: news <= {(item["id"], item["type"]) for item in receiver.items}, PATIENCE_SECONDS)
    for request in receiver.accepted:
        Webhook(secret).verify(request.body, request.headers)
