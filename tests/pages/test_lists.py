"""No list ends without a way to the rest."""

import html
import json
import re
from itertools import chain

import pytest

from duels.pages import leaderboard
from tests.api import Api
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, RatedEvening, wait
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE, SWISS
from tournaments import layout, selectors
from tournaments.layout import view
from tournaments.pages import lists, lobby, profile, schedule
from tournaments.rules import season

pytestmark = pytest.mark.django_db
DUEL, TOURNAMENT = r'href="/duels/(\w+)"', r'href="/tournaments/(\w+)"'
PLAYER, MATCH = r'<(?:tr|li)[^>]*data-player="(\w+)"', r'data-match="([\w-]+)"'


@pytest.fixture(autouse=True)
def _two_to_a_page(monkeypatch):
    for module, names in {
        lists: ["LISTED"],
        lobby: ["LISTED"],
        profile: ["LISTED"],
        schedule: ["RUNS_LISTED", "PLAYERS_LISTED"],
        leaderboard: ["PLAYERS_ON_A_PAGE"],
    }.items():
        for name in names:
            monkeypatch.setattr(module, name, 2)
    two = view.Limits(matches=2, lines=2, groups=2)
    monkeypatch.setattr(view, "SMALL", two)
    monkeypatch.setattr(layout, "ROOMY", view.Room(whole=2, page=two))
    monkeypatch.setattr(layout, "PROJECTED", layout.ROOMY)


def walk(client, path, pattern, name="page"):
    """What each page has, following one list's links to its end."""
    text = client.get(path).text
    more = re.search(rf'rel="next" href="([^"#]+)#({name}[^"]*)"', text)
    if not more:
        return [re.findall(pattern, text)]
    assert f'id="{more[2]}"' in text
    following = path.partition("?")[0] + html.unescape(more[1])
    return [re.findall(pattern, text), *walk(client, following, pattern, name)]


def in_twos(items):
    return [items[start : start + 2] for start in range(0, len(items), 2)]


def add_schedule(folder, name="Daily"):
    fields = {"name": name, "cron": "0 20 * * *", "opens_minutes": 90, "tournament": {"stages": [KNOCKOUT]}}
    (file := folder / "schedule.json").write_text(json.dumps(fields))
    return duelctl("schedule", "add", file, "--json")["id"]


def test_held_seats_cannot_hide_a_free_one(client, ada, bob):
    free = ada.open()
    held = [ada.post("/duels", {"opponent": "bob"})["id"] for _ in range(3)]
    front = client.get("/").text
    assert f"/duels/{free}/join" in front
    assert 'href="/duels?status=open"' in front
    assert walk(client, "/duels?status=open", DUEL) == in_twos([free, *reversed(held)])


def test_duels_to_watch(client, ada, bob):
    duels = [ada.open(bob) for _ in range(3)]
    assert 'href="/duels?status=active"' in client.get("/").text
    assert walk(client, "/duels?status=active", DUEL) == in_twos(duels[::-1])


def test_tournaments_by_status(client, olga, ada, bob):
    coming = [Evening(olga, [], start=False).id for _ in range(3)]
    paused = Evening(olga, [ada, bob]).id
    duelctl("tournament", "pause", paused)
    assert 'href="/tournaments"' in client.get("/").text
    assert walk(client, "/tournaments", TOURNAMENT) == in_twos([paused, *reversed(coming)])
    assert walk(client, "/tournaments?status=open", TOURNAMENT) == in_twos(coming[::-1])
    assert walk(client, "/tournaments?status=running", TOURNAMENT) == [[paused]]


@pytest.mark.parametrize("page", ["0", "-1", "x", "²", "9", "9" * 30, "%00"])
def test_a_page_that_there_is_not_is_the_first(client, ada, page):
    table = ada.open()
    assert walk(client, f"/duels?page={page}&status={page}", DUEL) == [[table]]


def test_schedules(client, tmp_path):
    ids = [add_schedule(tmp_path, name) for name in "ABC"]
    assert 'href="/schedules"' in client.get("/").text
    assert walk(client, "/schedules", r'href="/schedules/(\w+)"') == in_twos(ids)


def test_a_schedules_runs_and_season_and_its_players_records(client, clock, olga, tmp_path):
    ada, bob, eve, dan = map(Api.of, ["ada", "bob", "eve", "dan"])
    id, runs = add_schedule(tmp_path), []
    for players in ([ada, bob, eve], [dan, ada], [bob, ada]):
        wait(clock, 1)
        evening = RatedEvening.of(olga, olga.all("/tournaments")[0]["id"], players)
        wait(clock, 3_600)
        evening.play_out()
        runs.insert(0, evening.id)
        wait(clock, 23 * 3_600)
    assert walk(client, f"/schedules/{id}", TOURNAMENT, "page-runs")[1][-1] == runs[-1]

    by_the_rules = season.table(map(selectors.state, reversed(runs)))
    summed = selectors.season(selectors.schedule(id))
    assert [(x.rank, x.points, x.tournaments, x.titles) for x in summed] == [
        (x.rank, x.points, x.tournaments, x.titles) for x in by_the_rules
    ]
    names = walk(client, f"/schedules/{id}", r'href="/players/(\w+)"', "page-season")
    assert names == in_twos([line.player for line in summed])
    assert "in the time zone UTC" in client.get(f"/schedules/{id}").text

    assert walk(client, "/players/ada", TOURNAMENT, "page-places") == in_twos(runs)
    assert walk(client, "/players/ada", r"Place \d of \d", "page-places") == [
        ["Place 2 of 2"] * 2,
        ["Place 1 of 3"],
    ]
    played = [duel["id"] for duel in ada.all("/duels?player=ada")]
    assert sorted(chain(*walk(client, "/players/ada", DUEL, "page-duels"))) == sorted(played)
    assert walk(client, "/leaderboard?show=all", r'class="place p(\d)') == [["1", "2"], ["3", "4"]]


def test_entrants(client, olga):
    assert walk(client, Evening(olga, 3, start=False).path, PLAYER) == [["p1", "p2"], ["p3"]]


@pytest.mark.parametrize("view", ["", "?projector"])
@pytest.mark.parametrize(
    ("stage", "name"),
    [(KNOCKOUT, "page-round"), (SWISS, "page-round"), (LEAGUE | {"groups": 4}, "page-groups")],
)
def test_every_match_can_be_reached(client, olga, stage, name, view):
    evening = Evening(olga, 8, stage)
    first, *others = map(set, walk(client, evening.path + view, MATCH, name))
    playing = {match["id"] for match in evening.playing}
    assert not playing <= first
    assert playing <= first.union(*others)


def test_a_table_opens_at_the_player_searched_for(client, olga):
    path = Evening(olga, 5, SWISS).path
    pages = walk(client, path, PLAYER, "page-table")
    assert sorted(chain(*pages)) == ["p1", "p2", "p3", "p4", "p5"]
    assert walk(client, f"{path}?player={pages[-1][0]}", PLAYER, "page-table") == pages[-1:]


def test_final_standings(client, olga):
    evening = Evening(olga, 3)
    evening.play_out()
    assert walk(client, evening.path, PLAYER, "page-places") == [["p1", "p2"], ["p3"]]


def test_one_readers_query_never_reaches_another(client, olga):
    path = Evening(olga, 3, start=False).path
    client.get(f"{path}?token=secret")
    assert "secret" not in client.get(path).text
