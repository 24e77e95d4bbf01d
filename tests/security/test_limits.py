"""Rate limits hold across processes, cost a player almost nothing, and leave room for a club."""

from unittest import mock

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from duels.players import counters, limits
from duels.players.models import Counter, Player
from tests.api import Api
from tests.helpers import refused
from tests.races.racing import race
from tests.server import PASSWORD

pytestmark = pytest.mark.usefixtures("clock", "rate_limits")
SMALL = limits.Limit("small", "tries", 25, 60, block=10)
ELSEWHERE = {"REMOTE_ADDR": "192.0.2.9"}


@pytest.fixture
def allow(monkeypatch):
    return lambda name, most: monkeypatch.setattr(limits, name, getattr(limits, name)._replace(most=most))


def granted(process, tries):
    for done in range(tries):
        try:
            process.spend(SMALL, "ada")
        except limits.TooMany:
            return done
    return tries


def test_processes_share_one_allowance():
    first, second = limits.Allowances(), limits.Allowances()
    assert [granted(first, 1), granted(second, 99), granted(first, 99)] == [1, 15, 9]


def test_racing_processes_get_no_more_than_the_limit(committing_db):
    shares = []
    race(*[lambda: shares.append(granted(limits.Allowances(), 99))] * 6, hold=(counters, "add"))
    assert (len(shares), sum(shares)) == (6, SMALL.most)


def test_a_fast_script_is_not_refused_and_seldom_writes():
    with CaptureQueriesContext(connection) as queries:
        for _ in range(100 * 60):
            limits.spend(limits.PLAYER, 1)
    assert sum("INSERT" in query["sql"] for query in queries) == 30


def test_once_refused_a_refusal_needs_no_query(django_assert_num_queries):
    granted(process := limits.Allowances(), 99)
    with django_assert_num_queries(0), refused("rate_limited", "Try again in 60 s"):
        process.spend(SMALL, "ada")


def test_a_player_is_limited_alone_on_the_api_and_the_pages_until_the_time_given(
    allow, clock, client, ada, bob, anyone
):
    allow("PLAYER", 2)
    client.force_login(ada.player)
    ada.get("/me")
    clock.shift(20)
    assert client.get("/rules").status_code == 200
    ada.post("/duels", expect="rate_limited")
    assert client.get("/rules")["Retry-After"] == client.get("/api/v1/me")["Retry-After"] == "40"
    assert bob.get("/duels") == anyone.get("/duels") == {"results": [], "next": None}
    clock.shift(40)
    ada.get("/me")


@pytest.mark.parametrize(
    "path", ["/", "/login", "/admin/", "/nothing", "/api/v1/duels", "/api/v1/me", "/api/v1/nothing"]
)
def test_a_visitor_is_limited_by_address(allow, client, ada, path):
    allow("VISITOR", 2)
    assert [client.get(path).status_code == 429 for _ in range(3)] == [False, False, True]
    assert client.get(path).json()["code"] == "rate_limited"
    assert client.get(path, **ELSEWHERE).status_code != 429
    assert client.get("/healthz").status_code == 200
    ada.get("/me")


def test_a_browser_is_refused_with_a_page(allow, client):
    allow("VISITOR", 0)
    response = client.get("/", headers={"Accept": "text/html", "Accept-Language": "it"})
    assert (response.status_code, response["Retry-After"]) == (429, "60")
    assert "<h1>Troppi" in response.text


def test_bad_tokens_are_limited_and_hold_up_nobody_else(allow, ada, anyone):
    allow("BAD_TOKENS", 1)
    Api(token="one").get("/duels", expect="unauthenticated")
    Api(token="two").get("/duels", expect="rate_limited")
    ada.get("/me")
    anyone.get("/duels")


def test_sign_ups_are_limited_by_address(allow, anyone, client):
    allow("SIGN_UPS", 1)
    anyone.post("/players", {"username": "nina", "password": "weak"}, expect="invalid_request")
    anyone.post("/players", {"username": "nina", "password": PASSWORD})
    otto = {"username": "otto", "password": PASSWORD}
    anyone.post("/players", otto, expect="rate_limited")
    assert client.post("/signup", otto)["Retry-After"] == "3600"
    assert Player.objects.count() == 1
    assert client.post("/signup", otto, **ELSEWHERE).status_code == 302


def test_trying_one_password_on_many_names_is_limited(allow, anyone):
    allow("PASSWORDS", 2)
    for name, code in [("ada", "unauthenticated"), ("bob", "unauthenticated"), ("eve", "rate_limited")]:
        anyone.post("/tokens", {"username": name, "password": PASSWORD}, expect=code)


@pytest.mark.slow
def test_a_club_of_100_signs_up_mistypes_signs_in_and_plays_from_one_address(anyone):
    for number in range(100):
        member = {"username": f"member{number}", "password": PASSWORD}
        anyone.post("/players", member)
        anyone.post("/tokens", member | {"password": "a slip"}, expect="unauthenticated")
        Api(token=anyone.post("/tokens", member)["token"]).post("/duels/quick")


def test_they_can_be_lifted(allow, anyone, settings):
    allow("VISITOR", 0)
    allow("SIGN_UPS", 0)
    settings.RATE_LIMITS = False
    anyone.post("/players", {"username": "nina", "password": PASSWORD})
    assert not Counter.objects.exists()


def test_old_counters_are_dropped_from_the_table_and_from_memory(clock):
    process = limits.Allowances()
    process.spend(SMALL, "ada")
    process.spend(limits.SIGN_UPS, "club")
    clock.shift(61)
    process.spend(SMALL, "bob")
    assert set(Counter.objects.values_list("name", flat=True)) == {"signup:club", "small:bob"}
    assert set(process.leases) == {"signup:club", "small:bob"}


def test_reading_goes_on_while_counters_cannot_be_written(anyone):
    with mock.patch.object(counters, "add", side_effect=OperationalError) as add:
        anyone.get("/duels")
        anyone.get("/duels")
    assert add.call_count == 1
