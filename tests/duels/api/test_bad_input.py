"""Bad input gets a coded problem, never a 500, and changes nothing."""

import pytest

from ledger.models import Event


@pytest.fixture
def duel(ada):
    duel = ada.open()
    ada.start(duel)
    events = Event.objects.count()
    yield duel
    assert Event.objects.count() == events


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (None, "action"),
        (b"{", "body"),
        (b"[]", "body"),
        (b"null", "body"),
        (b"\xff\xfe", "body"),
        (b'{"action": "\\ud800"}', "body"),
        (b'{"action": "hit", "step": NaN}', "body"),
        (b'{"action": "hit", "step": ' + b"9" * 5_000 + b"}", "body"),
        (b'{"action": ' + b"[" * 30_000 + b"]" * 30_000 + b"}", "body"),
        (b'{"action": ' + b"[" * 20 + b"]" * 20 + b"}", "body"),
        ({"action": ["hit"]}, "action"),
        ({"action": "deal"}, "bets"),
        ({"action": "hit", "bets": [10, 0, 0]}, "bets"),
        ({"action": "deal", "bets": [10, 0]}, "bets"),
        ({"action": "deal", "bets": "100"}, "bets"),
        ({"action": "deal", "bets": ["10", 0, 0]}, "bets"),
        ({"action": "deal", "bets": [10.0, 0, 0]}, "bets"),
        ({"action": "deal", "bets": [True, 0, 0]}, "bets"),
        ({"action": "deal", "bets": [None, 10, 0]}, "bets"),
        ({"action": "leave", "step": "0"}, "step"),
        ({"action": "leave", "setp": 0}, "setp"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_malformed_action_names_its_field(ada, duel, body, field):
    assert list(ada.post(f"/duels/{duel}/actions", body, expect="invalid_request")["errors"]) == [field]


def test_a_huge_bet_is_an_invalid_bet(ada, duel):
    ada.act(duel, "deal", bets=[10**30, 0, 0], expect="invalid_bet")


@pytest.mark.parametrize("seed", ["x" * 65, "é", "a\n", "\0", 7, None])
def test_a_bad_client_seed_is_refused(ada, duel, seed):
    assert "client_seed" in ada.start(duel, body={"client_seed": seed}, expect="invalid_request")["errors"]


@pytest.mark.parametrize(
    "query",
    [
        "status=over",
        "player=nobody",
        "player=%00",
        "limit=0",
        "limit=501",
        "limit=x",
        "cursor=x",
        "cursor=W10",
    ],
)
def test_a_bad_filter_is_named(anyone, query):
    assert list(anyone.get(f"/duels?{query}", expect="invalid_request")["errors"]) == [
        query.partition("=")[0]
    ]


@pytest.mark.parametrize("id", ["nothing", "%00", "%ff", "é", "x" * 500, "'--"])
@pytest.mark.parametrize(
    "path", ["/duels/{}", "/players/{}", "/tournaments/{}", "/tournaments/{}/matches", "/{}"]
)
def test_an_unknown_id_is_not_found(anyone, path, id):
    anyone.get(path.format(id), expect="not_found")


def test_a_body_past_64_kib_is_too_large(ada, duel):
    ada.post(f"/duels/{duel}/actions", b" " * (64 * 1024 + 1), expect="too_large")


def test_a_wrong_method_is_a_problem_too(ada, duel):
    ada.delete(f"/duels/{duel}", expect="method_not_allowed")


def test_writing_needs_a_token(anyone, duel):
    anyone.post(f"/duels/{duel}/join", expect="unauthenticated")


def test_a_trailing_slash_makes_no_difference(ada, duel):
    assert ada.get(f"/duels/{duel}/") == ada.post(f"/duels/{duel}/join/") == ada.get(f"/duels/{duel}")
