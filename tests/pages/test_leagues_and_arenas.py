from datetime import UTC, datetime, timedelta

import icalendar
import pytest
from django.test import Client

from tests.api import Api
from tests.pages.test_tournament import HOSTILE, VIEWS, seen_by, steps
from tests.tournaments.evening import Evening, in_minutes, wait, work
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE, SWISS
from tests.tournaments.test_arenas import Arena
from tests.tournaments.test_carry_over import TIERS, Ladder
from tournaments.services import rulings

pytestmark = pytest.mark.django_db
WEEK = 7 * 86_400
ARENA = {"format": "arena", "duration_seconds": 3_600}
NOW = datetime(2027, 1, 8, 19, tzinfo=UTC)


def every_view(cup):
    """In both languages."""
    for language in ("en", "it"):
        for view in VIEWS:
            page = Client(headers={"Accept-Language": language}).get(cup.path + view)
            assert page.status_code == 200, view


def events_of(name):
    feed = Client().get(f"/players/{name}/fixtures.ics")
    assert feed["Content-Type"].startswith("text/calendar")
    return icalendar.Calendar.from_ical(feed.content).events


@pytest.mark.slow
def test_an_arenas_page_is_drawn_from_empty_to_finished(olga, clock):
    every_view(Arena(olga, 0, ARENA))
    cup = Arena(olga, 3, ARENA | {"advance": 2}, KNOCKOUT)
    for _ in range(14):
        duel = cup.offer("p1")
        cup.answer("p2")
    rulings.void_duel(duel_id=duel, by=None, reason="A dispute")
    every_view(cup)
    first, second = (Client().get(f"{cup.path}?page-duels={page}").text for page in (1, 2))
    assert (first.count("data-match="), second.count("data-match="), duel in first) == (12, 2, True)
    assert "data-match=" not in Client().get(f"{cup.path}?player=p3").text
    wait(clock, 3_600)
    cup.play_out()
    every_view(cup)


def test_an_arenas_one_button_follows_what_play_would_answer(olga, clock):
    cup = Arena(olga, 2, ARENA | {"max_duels": 4})
    assert steps(cup) == ["arena_play"] * 2
    for _ in range(3):
        cup.offer("p1")
    assert steps(cup) == ["arena_wait", "arena_play"]
    cup["p2"].leave(cup.play("p2")["id"])
    cup.play("p1")
    assert steps(cup) == ["arena_resume", "arena_play"]
    cup["p1"].leave(cup.play("p1")["id"])
    wait(clock, 3_600)
    assert steps(cup) == ["arena_done", "arena_play"]
    assert "Place 1 of 2" in seen_by(cup["p1"], cup).text


def test_a_league_leads_to_the_duel_that_is_mine_to_start(olga, clock):
    cup = Evening(olga, 2, LEAGUE | {"round_seconds": WEEK, "duels": 3, "legs": 2})
    duels = cup.all("matches")[0]["duels"]
    cup["p1"].leave(duels[0])
    mine, theirs = (seen_by(api, cup).context["next_step"] for api in cup.players.values())
    assert (mine.duel.id, mine.duels_to_start, mine.until) == (duels[1], 2, NOW + timedelta(weeks=1))
    assert theirs.duels_to_start == 3
    every_view(cup)


def test_a_card_counts_a_missed_duel_as_left_at_once(olga, clock):
    cup = Evening(olga, 2, LEAGUE | {"round_seconds": WEEK, "duels": 2, "scoring": "points"})
    one, other = cup.all("matches")[0]["duels"]
    for name, duel in (("p1", one), ("p1", other), ("p2", one)):
        cup[name].leave(duel)
    wait(clock, 1_000)
    wait(clock, WEEK)
    assert Client().get(cup.path).text.count('<span class="score">10000</span>') == 2


def test_divisions_have_their_marks_and_cross_tables(olga, clock):
    league = Ladder(olga, clock, 4, TIERS, promote=1)
    league.first.win("p2")
    page = Client().get(league.first.path).text
    assert [page.count(text) for text in ('"goes up"', '"goes down"', 'class="cross"')] == [1, 1, 2]
    assert '<span>1 p2</span></th><td class="own"></td><td>1</td>' in page
    assert '<span>2 p1</span></th><td>0</td><td class="own"></td>' in page
    league.half_hours(1)
    assert "join when that has ended" in Client().get(league.latest.path).text


def test_fixtures_are_listed_by_deadline_from_every_tournament(olga, clock):
    league = Evening(olga, 4, LEAGUE | {"round_seconds": WEEK}, name="League")
    players = list(league.players.values())
    Evening(olga, players, SWISS | {"round_seconds": 10 * 86_400, "rounds": 2}, name="Swiss")
    Evening(olga, players, start=False, starts_at=in_minutes(60), name="Evening")
    found = [(str(event["summary"]), (event.end - NOW).days) for event in events_of("p1")]
    assert found == [
        ("Evening: Start", 0),
        ("League: Round 1, against p4", 7),
        ("Swiss: Round 1, against p3", 10),
        ("League: Round 2, against p3", 14),
        ("Swiss: Round 2, opponent to be decided", 20),
        ("League: Round 3, against p2", 21),
    ]
    client = Client()
    assert client.get("/fixtures").url == "/login?next=/fixtures"
    client.force_login(players[0].player)
    assert f'href="/duels/{league.duel_of("p1")}"' in client.get("/fixtures").text


def test_a_fixture_keeps_its_id_when_its_opponent_is_known(olga, clock):
    cup = Evening(olga, 4, SWISS | {"round_seconds": WEEK})
    later = events_of("p1")[1]
    cup.win("p1")
    cup.win("p2")
    work()
    [event] = events_of("p1")
    assert (event["uid"], event["summary"]) == (later["uid"], "Cup: Round 2, against p2")


def test_an_organisers_text_stays_text(olga, clock):
    name = f"a,b;c\\ {HOSTILE}"
    cup = Evening(
        olga, 2, LEAGUE | {"round_seconds": WEEK}, name=name, description=f"{HOSTILE}\njavascript:x()"
    )
    assert events_of("p1")[0]["summary"].startswith(name)
    for path in (cup.path, "/players/p1/fixtures"):
        page = Client().get(path).text
        assert ("&lt;script&gt;" in page, "<script>alert" in page, 'href="javascript' in page) == (
            True,
            False,
            False,
        )


def test_the_page_says_what_stands_between_a_player_and_a_place(olga, ada, clock):
    def step(api, cup):
        return seen_by(api, cup).context["next_step"]

    assert step(ada, Evening(olga, 0, start=False, min_rating=1_600)).kind == "wrong_rating"
    fields = {"max_players": 2, "waiting_list": True, "starts_at": in_minutes(5), "check_in_minutes": 5}
    cup = Evening(olga, 3, start=False, entry_code="sesame", **fields)
    assert (step(ada, cup).kind, step(ada, cup).needs_code) == ("queue", True)
    ada.post(f"{cup.path}/enter", {"entry_code": "sesame"})
    assert (step(ada, cup).kind, step(ada, cup).rank) == ("waiting_check_in", 2)
    assert seen_by(Api.of("cleo"), cup).text.count(">waiting</small>") == 2


def test_the_next_season_tells_members_and_those_who_wait_that_they_keep_their_turn(olga, ada, clock):
    league = Ladder(olga, clock, 3, LEAGUE, max_players=2, waiting_list=True)
    league.half_hours(1)
    assert "You keep your turn for the next run" in seen_by(league.first["p3"], league.first).text
    assert steps(league.latest) == ["returning"] * 3
    assert seen_by(ada, league.latest).context["next_step"].kind == "enter"


def test_whoever_leaves_an_arena_is_not_struck_out(olga, clock):
    cup = Arena(olga, 2, ARENA)
    cup["p1"].post(f"{cup.path}/withdraw")
    page = Client().get(cup.path).text
    assert ("<small>has left</small>" in page, 'class="out' in page) == (True, False)


def test_the_lobby_names_a_duels_tournament_and_no_start_that_is_not_so(olga, clock):
    cup = Evening(olga, 2, LEAGUE | {"round_seconds": WEEK}, name="Winter", starts_at=in_minutes(90))
    client = Client()
    client.force_login(cup["p1"].player)
    page = client.get("/").text
    assert ("<small>Winter · your turn" in page, "2027-01-08T20:30" in page) == (True, False)
