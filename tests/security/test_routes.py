"""Every route answers every role as decided in `routes.py`, and none tells of a hidden game."""

import re
from http.cookies import SimpleCookie

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone

from config import health
from duels.models import Seed
from duels.players import accounts, tokens
from tests.api import Api
from tests.security.routes import CASES, COLUMNS, ROLES, SIGN_IN

BET = 1_230


class Caller:
    """Sends the token to the API unless `by_session`, and undoes whatever a request did."""

    def __init__(self, api, ids, by_session=False):
        self.client, self.ids = Client(), ids
        self.headers = {} if by_session else api.headers
        if api.player:
            self.client.force_login(api.player)
        self.cookies = {name: cookie.value for name, cookie in self.client.cookies.items()}

    def send(self, case):
        is_api = case.path.startswith(("/api/", "/metrics"))
        options = {"content_type": "application/json", "headers": self.headers} if is_api else {}
        self.client.cookies = SimpleCookie({} if options.get("headers") else self.cookies)
        with transaction.atomic():
            send = getattr(self.client, case.method.lower())
            response = send(case.path.format(**self.ids), case.body, **options)
            transaction.set_rollback(True)
        return response


@pytest.fixture
def caller(ids, organisers, anyone, ada, bob, eve, olga, monkeypatch):
    monkeypatch.setattr(health, "STARTED_AT", timezone.now())
    apis = dict(zip(COLUMNS, [anyone, eve, ada, bob, olga, Api.of("banned", staff=True)], strict=True))
    apis |= organisers | {
        s: Api("olga", tokens.issue(olga.player, scope=s), olga.player) for s in ("play", "read")
    }

    def make(role, **options):
        made = Caller(apis[role], ids, **options)
        accounts.set_active(player=apis["banned"].player, active=False)
        return made

    return make


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route, getattr(pattern.callback, "view_class", None)


def outcome(response):
    return SIGN_IN if re.match("(/admin)?/login", response.get("Location", "")) else response.status_code


def test_every_route_has_a_decision(ids):
    decided = {(resolve(case.path.format(**ids).partition("?")[0]).route, case.method) for case in CASES}
    missing = []
    for route, view in routes(get_resolver().url_patterns):
        methods = {method for known, method in decided if known == route}
        # Django's own classes answer more methods than they are written for.
        ours = ("GET", "POST", "PUT", "PATCH", "DELETE") if hasattr(view, "permission_classes") else ()
        if not methods or {method for method in ours if hasattr(view, method.lower())} - methods:
            missing.append(route)
    assert missing == []


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_what_was_decided(caller, role):
    asking = caller(role)
    answers = [(case, outcome(asking.send(case)), case.outcome(role)) for case in CASES]
    assert [(case.method, case.path, got) for case, got, decided in answers if got != decided] == []


@pytest.mark.slow
@pytest.mark.parametrize("role", ROLES[1:-2])
def test_a_session_may_do_in_the_api_what_a_token_may(caller, role):
    asking, column = caller(role, by_session=True), "visitor" if role == "banned" else role
    cases = [case for case in CASES if case.path.startswith("/api/") and case.path != "/api/v1/players"]
    assert [case for case in cases if outcome(asking.send(case)) != case.outcome(column)] == []


@pytest.mark.slow
@pytest.mark.parametrize("role", ROLES)
def test_no_route_tells_others_of_the_first_game_or_anyone_of_the_seed(caller, ids, ada, role):
    asking, seeds = caller(role), dict(Seed.objects.values_list("secret", "duel"))
    assert {ids["duel"], ids["unanswered"], ids["open"]} <= set(seeds.values())

    def read_everything():
        seen = {}
        for case in (case for case in CASES if case.method == "GET"):
            response = asking.send(case)
            text = f"{response.status_code} {response.headers} {response.getvalue().decode()}"
            assert not any(seed in text for seed in seeds), case.path
            seen[case.path] = re.sub(r'"[A-Za-z0-9]{64}"', "", text)  # CSRF tokens
        return seen

    before = read_everything()
    for duel in ("duel", "unanswered"):
        ada.act(ids[duel], "deal", bets=[BET, 10, 10])
    changed = {path for path, text in read_everything().items() if text != before[path]}
    if role == "first":
        assert "/api/v1/duels/{duel}/games/ada" in changed
    else:
        assert changed == set()
