"""Guessing locks one name at one address, by whichever door, and only for a while."""

import pytest
from django.test import Client

from duels.players import accounts, counters, limits, lockout
from duels.players.models import Counter
from tests.races.racing import race
from tests.server import PASSWORD

pytestmark = pytest.mark.usefixtures("clock", "rate_limits")
CLUB, HOME, NEW = "192.0.2.1", "192.0.2.2", "a fresh shoe"


@pytest.fixture
def olga(olga):
    accounts.reset_password(player=olga.player, password=PASSWORD)
    return olga


@pytest.fixture(params=["/api/v1/tokens", "/login", "/admin/login/", "/api/v1/me/password", "/password"])
def door(request, olga):
    def knock(password, address=CLUB):
        path, client = request.param, Client(REMOTE_ADDR=address)
        body = {"username": "OLGA", "password": password}
        if path.endswith("/password"):
            olga.player.refresh_from_db()
            client.force_login(olga.player)
            body = {"old": password, "new": PASSWORD}
        return client.post(path, body, **({"content_type": "application/json"} if "api" in path else {}))

    return knock


def is_admitted(response):
    return response.status_code in (201, 204, 302)


def sign_in(password, name="olga", address=CLUB):
    body = {"username": name, "password": password}
    return Client(REMOTE_ADDR=address).post("/api/v1/tokens", body, "application/json").status_code


def guess(times, **who):
    return [sign_in("a guess", **who) for _ in range(times)]


@pytest.mark.slow
def test_guessing_locks_every_door_at_that_address_until_it_lapses(door, clock):
    for _ in range(lockout.MAX_FAILURES):
        assert door("a guess").status_code in (200, 400, 401)
    clock.shift(lockout.SECONDS - 5)
    response = door(PASSWORD)
    assert (response.status_code, response["Retry-After"], sign_in(PASSWORD)) == (429, "5", 429)
    assert is_admitted(door(PASSWORD, HOME))
    clock.shift(5)
    assert is_admitted(door(PASSWORD))


@pytest.mark.slow
def test_the_right_password_forgives_earlier_slips(door):
    for _ in range(2):
        guess(lockout.MAX_FAILURES - 1)
        assert is_admitted(door(PASSWORD))


def test_hammering_at_one_name_does_not_shut_out_the_club(olga, monkeypatch):
    monkeypatch.setattr(limits, "PASSWORDS", limits.PASSWORDS._replace(most=lockout.MAX_FAILURES + 1))
    assert guess(30, name="nobody") == [401] * 10 + [429] * 20
    assert sign_in(PASSWORD) == 201


def test_guesses_sent_at_once_get_no_more_tries(committing_db, olga):
    outcomes = race(*[lambda: accounts.sign_in(username="olga", password="x")] * 14, hold=(counters, "add"))
    assert outcomes == {"unauthenticated": 10, "rate_limited": 4}


def test_using_a_password_link_lifts_it_for_that_name_everywhere(olga, client):
    for who in ({}, {"address": HOME}, {"name": "bob"}):
        guess(lockout.MAX_FAILURES, **who)
    form = client.get(accounts.password_link(olga.player)).url
    client.post(form, {"new_password1": NEW, "new_password2": NEW})
    assert [sign_in(NEW), sign_in(NEW, address=HOME), sign_in(NEW, name="bob")] == [201, 201, 429]


def test_it_holds_and_tidies_up_with_the_rate_limits_off(settings, clock):
    settings.RATE_LIMITS = False
    assert guess(11)[-2:] == [401, 429]
    clock.shift(lockout.SECONDS)
    guess(1, name="my-password")
    assert "my-password" not in Counter.objects.get().name


def test_the_admin_changes_passwords_on_our_own_page(olga, client):
    client.force_login(olga.player)
    form = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    assert client.post("/admin/password_change/", form).url == "/password"
    assert sign_in(PASSWORD) == 201
