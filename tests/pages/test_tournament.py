import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from duels.players import accounts
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, wait
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS

pytestmark = pytest.mark.django_db
HOSTILE = '<script>alert("x")</script>'
VIEWS = ["", "?projector", "?player=p1", "/fragment", "/fragment?projector"]


def seen_by(api, evening):
    client = Client()
    client.force_login(api.player)
    return client.get(evening.path)


def steps(evening):
    return [seen_by(api, evening).context["prospect"].step for api in evening.players.values()]


def test_a_name_stays_text(client, olga):
    evening = Evening(olga, 2, name=HOSTILE)
    for path in ["/", *(evening.path + view for view in VIEWS), f"{evening.path}?player={HOSTILE}"]:
        page = client.get(path).text
        assert "&lt;script&gt;" in page
        assert "<script>alert" not in page


@pytest.mark.parametrize("players", [2, 7])
@pytest.mark.parametrize(
    "stages",
    [
        [KNOCKOUT | {"third_place": True}],
        [DOUBLE],
        [SWISS],
        [LEAGUE | {"groups": 2, "advance": 2}, KNOCKOUT],
        [KNOCKOUT | {"advance": 4}, LEAGUE],
    ],
)
def test_every_view_is_drawn_from_start_to_champion(client, olga, stages, players):
    evening = Evening(olga, players, *stages)
    while playing := evening.playing:
        for view in ("", "?projector"):
            page = client.get(evening.path + view).text
            assert all(f'data-match="{match["id"]}"' in page for match in playing)
        evening.win(min(playing[0]["players"]))
    assert all("Champion</small><b>p1<" in client.get(evening.path + view).text for view in VIEWS)


def test_entering_and_checking_in_are_offered_in_their_time(clock, olga, ada, bob, eve):
    starts_at = (timezone.now() + timedelta(minutes=30)).isoformat()
    evening = Evening(olga, [ada], start=False, starts_at=starts_at, check_in_minutes=10, max_players=2)
    assert f"{evening.path}/enter" in seen_by(bob, evening).text
    bob.post(f"{evening.path}/enter")
    assert "is full" in seen_by(eve, evening).text
    assert steps(evening) == ["check_in_later"]
    wait(clock, 20 * 60)
    assert f"{evening.path}/check-in" in seen_by(ada, evening).text
    ada.post(f"{evening.path}/check-in")
    assert steps(evening) == ["start"]
    ada.post(f"{evening.path}/withdraw")
    assert steps(evening) == ["enter"]


def test_each_player_is_told_what_comes_next(clock, olga):
    evening = Evening(olga, 4, KNOCKOUT | {"break_seconds": 60})
    assert f'next-duel" href="/duels/{evening.duel_of("p1")}"' in seen_by(evening["p1"], evening).text
    evening.win("p1")
    assert steps(evening) == ["opponent", "duel", "duel", "out"]
    evening.win("p2")
    assert steps(evening) == ["break", "break", "out", "out"]
    wait(clock, 60)
    evening.win("p1")
    assert "You won" in seen_by(evening["p1"], evening).text
    assert "place 2 of 4" in seen_by(evening["p2"], evening).text


@pytest.mark.parametrize(("stage", "step"), [(SWISS, "others"), (DOUBLE, "opponent")])
def test_one_loss_is_not_always_the_end(olga, stage, step):
    evening = Evening(olga, 4, stage)
    [loser] = set(evening.win("p1")["players"]) - {"p1"}
    assert seen_by(evening[loser], evening).context["prospect"].step == step


def test_a_crowd_costs_one_query_each_until_something_changes(client, clock, olga, django_assert_num_queries):
    evening = Evening(olga, 4)
    path = f"{evening.path}/fragment"
    before = client.get(path).text
    with django_assert_num_queries(1):
        again = client.get(path)
    assert again.text == before
    assert "tournaments/board.html" not in [template.name for template in again.templates]
    evening.win("p1")
    assert ("side won" in before, "side won" in client.get(path).text) == (False, True)
    accounts.rename(player=evening["p1"].player, username="renamed")
    clock.shift(5)
    assert "renamed" in client.get(path).text


def test_a_search_narrows_the_board_to_one_player(client, olga, ada, bob, eve):
    evening = Evening(olga, [ada, bob, eve, olga])
    assert client.get(f"{evening.path}?player=BO").text.count("data-match") == 1
    assert client.get(f"{evening.path}?player=a").context["found"] == ["ada", "olga"]
    assert "Nobody here" in client.get(f"{evening.path}?player=%00").text


def test_a_season_covers_the_days_asked_for(client, clock, olga, ada, bob, tmp_path):
    fields = {
        "name": HOSTILE,
        "cron": "0 20 * * *",
        "tournament": {"stages": [KNOCKOUT]},
        "opens_minutes": 90,
    }
    (file := tmp_path / "schedule.json").write_text(json.dumps(fields))
    path = f"/schedules/{duelctl('schedule', 'add', file, '--json')['id']}"
    wait(clock, 1)
    evening = Evening.of(olga, olga.all("/tournaments")[0]["id"], [ada, bob])
    wait(clock, 3_600)
    evening.play_out()
    page = client.get(f"{path}?since=2027-01-08")
    assert [(line.player, line.points) for line in page.context["season"]] == [("ada", 2), ("bob", 1)]
    assert evening.path in page.text
    assert HOSTILE not in page.text
    assert client.get(f"{path}?since=2027-01-09").context["season"].items == []
    assert "valid date" in client.get(f"{path}?until=soon").text
    assert "before the first" in client.get(f"{path}?since=2027-01-09&until=2027-01-08").text


def test_each_language_has_a_board_of_its_own(client, clock, olga):
    path = Evening(olga, 4).path
    assert "Semi-finals" in client.get(path).text
    assert "Semifinali" in client.get(path, headers={"Accept-Language": "it"}).text
