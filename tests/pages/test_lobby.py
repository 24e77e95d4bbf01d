import re

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.api import Api
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, RatedEvening, in_minutes, wait
from tournaments import selectors

pytestmark = pytest.mark.django_db


def listed(client, name):
    return [row.duel.id for row in client.get("/").context[name]]


def test_each_duel_is_in_the_list_for_what_can_be_done_with_it(client, ada, bob, eve):
    turn, waiting, over = ada.open(bob), ada.open(bob), ada.open(bob)
    table, theirs = bob.open(), bob.open(eve)
    invitation = eve.post("/duels", {"opponent": "ada"})["id"]
    bob.start(waiting)
    ada.play(over), bob.leave(over)
    client.force_login(ada.player)
    lists = ("to_play", "waiting", "invitations", "recent", "tables", "to_watch")
    assert [listed(client, name) for name in lists] == [
        [turn],
        [waiting],
        [invitation],
        [over],
        [table],
        [theirs],
    ]
    assert client.get("/lobby/fragment").context["recent"][0].outcome == "won"


def test_only_a_free_seat_offers_to_join(client, ada, bob):
    free, quick = ada.open(), ada.post("/duels/quick")["id"]
    held = ada.post("/duels", {"opponent": "bob"})["id"]
    page = client.get("/").text
    assert [f"/duels/{duel}/join" in page for duel in (free, quick, held)] == [True, False, False]
    assert all(f'href="/duels/{duel}"' in page for duel in (free, quick, held))


def test_a_first_game_shows_on_no_page(client, ada, bob):
    duel = ada.open(bob)
    assert ada.leave(duel)["score"] == 5_000
    client.force_login(bob.player)
    assert not any("5,000" in client.get(path).text for path in ("/", "/players/ada"))
    bob.play(duel)
    assert all("5,000" in client.get(path).text for path in ("/", "/players/ada"))


@pytest.mark.slow
@pytest.mark.parametrize("path", ["/", "/players/ada", "/leaderboard", "/tournaments", "/duels"])
def test_the_queries_do_not_grow_with_the_lists(client, ada, olga, path):
    def queries_after_meeting(*names):
        for rival in map(Api.of, names):
            Evening(olga, [ada, rival]).play_out()
            Evening(olga, [ada, rival])
            Evening(olga, [rival], start=False)
            rival.open()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        return len(queries)

    client.force_login(ada.player)
    client.get(path)  # which renews the session
    assert queries_after_meeting("r1") == queries_after_meeting("r2", "r3", "r4") <= 20


def test_the_leaderboard_has_the_best_first(client, olga):
    RatedEvening(olga, 2).play_out()
    assert [(at, p.username) for at, p, _ in client.get("/leaderboard?show=all&page=x").context["lines"]] == [
        (1, "p1"),
        (2, "p2"),
    ]
    assert 'data-ratings="1500,1' in client.get("/players/P1").text


def test_the_rules_keep_their_marks_and_limits(client):
    page = client.get("/rules").text
    for words in (
        "dealer‡",
        "1 minute‡",
        "3:2†",
        "15 minutes",
        "Any open page",
        "how long the first game took",
        "database",
    ):
        assert words in page


@pytest.mark.parametrize("kind", ["players", "tournaments", "schedules", "nothing"])
@pytest.mark.parametrize("id", ["nobody", "%00", "%F0%9F%82%A1"])
def test_an_unknown_id_is_not_found(client, kind, id):
    response = client.get(f"/{kind}/{id}")
    assert (response.status_code, "There is no such page" in response.text) == (404, True)


def test_a_failure_gets_our_page_without_the_database(client, ada, monkeypatch):
    def fail(*_):
        raise RuntimeError("private")

    monkeypatch.setattr(selectors, "schedule", fail)
    client.force_login(ada.player)
    client.raise_request_exception = False
    with CaptureQueriesContext(connection) as captured:
        response = client.get("/schedules/k7")
    assert (response.status_code, len(captured)) == (500, 0)
    assert "Something went wrong" in response.text
    assert "private" not in response.text


def lobby_of(api, language="en"):
    client = Client(headers={"Accept-Language": language})
    client.force_login(api.player)
    return client.get("/").text


def records(page):
    return ["".join(record) for record in re.findall(r"(\d)\N{EN DASH}(\d)\N{EN DASH}(\d)", page)]


def test_the_leaderboard_counts_rated_duels_and_the_profile_says_what_it_counts(client, olga, ada, bob):
    RatedEvening(olga, [ada, bob]).play_out()
    friendly = ada.open(bob)
    bob.play(friendly), ada.leave(friendly)
    assert records(client.get("/leaderboard?show=all").text) == ["100", "001"]
    assert records(client.get("/players/ada").text.partition("friendlies too. In rated duels")[2]) == ["100"]
    assert ada.get("/players/ada").items() >= {"wins": 1, "losses": 1}.items()


def test_a_member_is_in_only_once_checked_in(clock, olga, ada):
    evening = Evening(olga, [ada], start=False, starts_at=in_minutes(30), check_in_minutes=10)

    def said():
        texts = ("Check-in opens:", f'data-post="{evening.path}/check-in"', "You are in")
        return [text in lobby_of(ada) for text in texts]

    assert said() == [True, False, False]
    wait(clock, 20 * 60)
    assert said() == [False, True, False]
    ada.post(f"{evening.path}/check-in")
    assert said() == [False, False, True]


def test_a_full_tournament_does_not_say_that_entries_are_open(client, olga):
    Evening(olga, 2, start=False, max_players=2)
    assert re.findall(r'class="badge open">([^<]+)', client.get("/").text) == ["Full"]


def test_an_inviter_is_told_what_became_of_each_table(clock, ada, bob):
    def news():
        return set(re.findall(r"(?:bob|expired:|voided:) \w[^<·]*\w", lobby_of(ada)))

    accepted, declined, _ignored = (ada.post("/duels", {"opponent": "bob"})["id"] for _ in range(3))
    assert news() == {"bob has not answered yet"}
    bob.post(f"/duels/{accepted}/join"), bob.post(f"/duels/{declined}/decline")
    wait(clock, settings.INVITE_SECONDS)
    assert news() == {
        "bob accepted",
        "bob declined, so anyone may join",
        "bob did not answer in time, so anyone may join",
    }
    duelctl("duel", "void", accepted, "--reason", "Wrong table")
    wait(clock, settings.RULES.start_seconds)
    assert news() == {"voided: Wrong table", "expired: nobody took the second seat"}


def test_a_withdrawn_player_is_told_why_and_not_called(olga, ada, bob):
    started, unstarted = Evening(olga, [ada, bob]), Evening(olga, [ada, bob])
    ada.play(started.duel_of("ada"))
    bob.post(f"{started.path}/withdraw"), bob.post(f"{unstarted.path}/withdraw")
    page = lobby_of(bob)
    assert "your turn" not in page
    assert "no longer counts for the tournament" in page
    assert "voided: The match was decided without it." in page
    assert "incontro è stato deciso senza" in lobby_of(bob, "it")
