"""Players come first."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from config import pools
from config.asgi import route_of, serving_for
from ledger import store
from tests.helpers import eventually
from tests.listener import Listener
from tests.tournaments.evening import Evening
from tournaments.pages.memo import Memo


@pytest.mark.parametrize(
    ("pool", "requests"),
    [
        ("play", "POST /api/v1/duels/x/actions/, POST /api/v1/duels/x/start, POST /api/v1/duels/x/away"),
        (
            "table",
            "GET /duels/x, GET /static/site/site.js, GET /translations.js, GET /api/v1/live, GET /readyz",
        ),
        ("passwords", "POST /login, POST /signup, POST /admin/login/, POST /password, POST /password/a/b"),
        ("passwords", "POST /api/v1/players, POST /api/v1/tokens, POST /api/v1/me/password"),
        ("reviews", "GET /api/v1/duels/x/review"),
        ("general", "GET /login, GET /, GET /admin, GET /nothing, POST /api/v1/tournaments/x/enter"),
    ],
)
def test_each_view_is_served_by_the_pool_that_it_declares(pool, requests):
    asked = [request.split() for request in requests.split(", ")]
    assert {serving_for(method, path, route_of(path)).pool for method, path in asked} == {pool}


def test_work_that_would_wait_long_or_behind_many_is_refused_undone(monkeypatch):
    monkeypatch.setattr(pools, "MAX_WAITING", 2)
    monkeypatch.setattr(pools, "MAX_WAIT_SECONDS", 0.05)
    may_finish, done = threading.Event(), []

    async def story():
        threads = pools.SheddingThreads("test", 1)
        first = asyncio.create_task(threads.run(may_finish.wait))
        late = [asyncio.create_task(threads.run(lambda: done.append("late"))) for _ in range(3)]
        await asyncio.sleep(0)
        assert [task.done() for task in late] == [False, False, True]
        refusals = await asyncio.gather(*late, return_exceptions=True)
        assert [type(refusal) for refusal in refusals] == [pools.Overloaded] * 3
        may_finish.set()
        await first
        await threads.run(lambda: done.append("next"))

    asyncio.run(story())
    assert done == ["next"]


def test_a_cache_miss_blocks_only_its_own_key():
    memo, is_making, may_finish, made = Memo(seconds=60, size=4), threading.Event(), threading.Event(), []

    def slow():
        made.append("slow")
        is_making.set()
        return may_finish.wait(60)

    with ThreadPoolExecutor(2) as threads:
        answers = [threads.submit(memo.get, "big", slow) for _ in range(2)]
        is_making.wait(60)
        assert memo.get("small", lambda: "quick") == "quick"
        assert not any(answer.done() for answer in answers)
        may_finish.set()
    assert ([answer.result() for answer in answers], made) == ([True, True], ["slow"])


def test_a_repeated_or_refused_entry_takes_no_lock(clock, olga, ada, bob, monkeypatch):
    cup = Evening(
        olga, [ada, olga], start=False, max_players=2, starts_at="2027-01-08T19:05Z", check_in_minutes=9
    )
    ada.post(f"{cup.path}/check-in")
    monkeypatch.setattr(store, "lock", lambda *_, **__: pytest.fail("It took the lock."))
    ada.post(f"{cup.path}/enter")
    ada.post(f"{cup.path}/check-in")
    bob.post(f"{cup.path}/withdraw")
    bob.post(f"{cup.path}/enter", expect="tournament_full")


STUCK_SETTINGS = """
import pathlib, time
from config.settings import *

def stuck(get_response):
    def middleware(request):
        while "stuck" in request.GET and not pathlib.Path("go-on").exists():
            time.sleep(0.05)
        return get_response(request)
    return middleware

MIDDLEWARE = ["stuck_settings.stuck", *MIDDLEWARE]
"""


@pytest.mark.server
def test_a_game_and_its_stream_go_on_while_every_page_is_stuck(site):
    ada, bob = site.players("ada", "bob")
    (site.folder / "stuck_settings.py").write_text(STUCK_SETTINGS)
    site.serve(DJANGO_SETTINGS_MODULE="stuck_settings", PYTHONPATH=site.folder)
    duel = ada.open(against=bob)
    with ThreadPoolExecutor(8) as threads:
        headers = {"Accept": "text/html", "Accept-Language": "it"}
        pages = [threads.submit(site.http.get, f"{site.url}/?stuck", headers=headers) for _ in range(8)]
        try:
            [refused, *_] = eventually(lambda: [page.result() for page in pages if page.done()])
            assert (refused.status_code, refused.headers["Refresh"]) == (503, refused.headers["Retry-After"])
            assert "Il server è occupato" in refused.text
            assert site.http.get(f"{site.url}/duels/{duel}").status_code == 200
            stream = Listener(ada, f"/duels/{duel}/live")
            ada.play(duel)
            eventually(lambda: (stream.latest("game") or {}).get("end"))
            ada.get("/me", expect="unavailable")
        finally:
            (site.folder / "go-on").touch()
    assert sorted(page.result().status_code for page in pages) == [200] * 2 + [503] * 6
