from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from duels.players import accounts
from duels.players.models import KeptAnswer
from duels.web import idempotency
from tests.api import Api
from tests.server import PASSWORD
from tests.tournaments.rules.hall import KNOCKOUT

CUP = {"name": "Cup", "stages": [KNOCKOUT]}


class Keyed(Api):
    def __init__(self, api, key="a3f1"):
        super().__init__(api.name, api.token)
        self.key = key

    @property
    def headers(self):
        return super().headers | {"Idempotency-Key": self.key}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/tournaments", CUP),
        ("/schedules", {"name": "Daily", "cron": "0 9 * * *", "tournament": CUP}),
        ("/duels", None),
    ],
)
def test_a_repeat_gets_the_first_answer_and_makes_nothing(olga, path, body):
    first, again = (Keyed(olga).post(path, body, expect=201) for _ in range(2))
    assert [first] == [again] == olga.all(path)
    assert Keyed(olga, "another").post(path, body)["id"] != first["id"]


def test_a_key_is_one_callers_and_for_one_request(olga, ada):
    Keyed(olga).post("/tournaments", CUP)
    Keyed(olga).post("/tournaments", CUP | {"name": "Plate"}, expect="key_reused")
    Keyed(olga).post("/duels", expect="key_reused")
    assert Keyed(ada).post("/duels")["players"] == ["ada"]


def test_a_refusal_or_a_preview_does_not_use_the_key_up(olga):
    Keyed(olga).post("/tournaments", {"name": "Cup"}, expect=400)
    Keyed(olga).post("/tournaments?preview=true", CUP, expect=200)
    Keyed(olga).post("/tournaments", CUP, expect=201)


def test_repeats_at_the_same_moment_all_get_the_one_tournament(committing_db):
    def create(_):
        with closing(connection):
            return Keyed(olga).post("/tournaments", CUP)

    olga = Api.of("olga", staff=True)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(create, range(4))) == 4 * olga.all("/tournaments")


def test_a_failure_before_the_answer_is_kept_leaves_no_tournament(olga, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(idempotency.Fernet, "encrypt", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            Keyed(olga).post("/tournaments", CUP)
    assert [Keyed(olga).post("/tournaments", CUP)] == olga.all("/tournaments")


def test_a_repeat_that_overtakes_slow_work_is_told_to_wait_and_a_refusal_frees_its_key(anyone, monkeypatch):
    sign_up, nina = accounts.sign_up, {"username": "nina", "password": PASSWORD}
    Keyed(anyone).post("/players", nina | {"password": "123"}, expect=400)

    def sign_up_slowly(**arguments):
        Keyed(anyone).post("/players", nina, expect="in_progress")
        return sign_up(**arguments)

    monkeypatch.setattr(accounts, "sign_up", sign_up_slowly)
    Keyed(anyone).post("/players", nina, expect=201)


def test_a_kept_answer_holds_no_readable_token_or_link(anyone, olga, ada):
    requests = [
        (anyone, "/players", {"username": "nina", "password": PASSWORD}, "token"),
        (olga, "/players/ada/link", None, "link"),
    ]
    for api, path, body, field in requests:
        first, again = (Keyed(api).post(path, body)[field] for _ in range(2))
        assert first == again
        rows = str([(row.id, row.request, bytes(row.sealed)) for row in KeptAnswer.objects.all()])
        assert first[-20:] not in rows
    Keyed(anyone).post("/players", {"username": "nina", "password": "a guess"}, expect="key_reused")


def test_answers_are_forgotten_after_a_day(ada, clock):
    first = [Keyed(ada, key).post("/duels")["id"] for key in ("one", "two")]
    clock.shift(idempotency.KEPT.total_seconds() + 1)
    assert Keyed(ada, "one").post("/duels")["id"] not in first
    assert KeptAnswer.objects.count() == 1


def test_a_key_that_is_too_long_is_refused(ada):
    Keyed(ada, "k" * 256).post("/duels", expect="invalid_request")
