import html
import json
import re

import pytest
from django.test import Client

from duels.players import accounts, mentions
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, in_minutes, wait
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS
from tournaments.layout.cards import card
from tournaments.shapes import Match

pytestmark = pytest.mark.django_db
HOSTILE = '<script>alert("x")</script>'
VIEWS = ["", "?projector", "?player=p1", "/fragment", "/fragment?projector"]


def seen_by(api, evening):
    client = Client()
    client.force_login(api.player)
    return client.get(evening.path)


def steps(evening):
    return [seen_by(api, evening).context["next_step"].kind for api in evening.players.values()]


def test_a_name_stays_text(client, olga):
    evening = Evening(olga, 2, name=HOSTILE)
    for path in ["/", *(evening.path + view for view in VIEWS), f"{evening.path}?player={HOSTILE}"]:
        page = client.get(path).text
        assert "&lt;script&gt;" in page
        assert "<script>alert" not in page


@pytest.mark.slow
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
    evening = Evening(olga, [ada], start=False, starts_at=in_minutes(30), check_in_minutes=10, max_players=2)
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
    assert seen_by(evening[loser], evening).context["next_step"].kind == step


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


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "You can enter again"),
        ({"entry": "staff"}, "only the organisers can"),
        ({"max_players": 2}, "no way back"),
        ({"start": True}, "forfeit all your remaining matches"),
    ],
)
def test_withdrawing_asks_first_and_says_what_it_costs(olga, fields, words):
    evening = Evening(olga, 2, **{"start": False} | fields)
    assert words in re.search(r'withdraw" data-confirm="([^"]+)"', seen_by(evening["p1"], evening).text)[1]


def test_the_server_says_why_it_cancelled_in_the_readers_language(client, clock, olga):
    evening = Evening(olga, 1, start=False, starts_at=in_minutes(1))
    assert evening.get()["cancellation"] is None
    wait(clock, 60)
    assert evening.get()["cancellation"] == {"reason": "There were fewer than two players at the start."}
    for path in (evening.path, "/", "/tournaments"):
        assert "fewer than two players" in client.get(path).text
        assert "meno di due giocatori" in client.get(path, headers={"Accept-Language": "it"}).text


def test_an_operators_reason_stays_text_and_names_players_as_they_are_now(client, olga):
    evening = Evening(olga, 2, start=False)
    reason = f"{mentions.of(evening['p1'].player.pk)} {HOSTILE}"
    duelctl("tournament", "cancel", evening.id, "--reason", reason)
    accounts.rename(player=evening["p1"].player, username="renamed")
    assert evening.get()["cancellation"] == {"reason": f"renamed {HOSTILE}"}
    assert "Cancelled: renamed &lt;script&gt;" in client.get(evening.path).text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stages", "fields", "said", "unsaid"),
    [
        (
            [KNOCKOUT | {"duels": 3, "third_place": True}],
            {"start_seconds": 120, "rules": {"game_seconds": 300, "hands": 7, "starting_points": 2_000}},
            ["6 players it has 3 rounds", "up to 3 duels", "third place", "bye", "2 minutes to start"],
            ["Buchholz", "Check-in", "next stage", "Two no-shows in a row"],
        ),
        (
            [LEAGUE | {"groups": 2, "advance": 2, "legs": 2, "break_seconds": 60}, KNOCKOUT],
            {"rules": {"game_seconds": 300, "hands": 7, "starting_points": 2_000}},
            [
                "twice",
                "best 2 of each group",
                "4 players it has 2 rounds",
                "2,000 points and 5 minutes to play 7",
            ],
            ["Buchholz", "third place", "Latecomers"],
        ),
        (
            [SWISS | {"rounds": 4, "duels": 2, "scoring": "points"}],
            {"starts_at": "2099-01-01T20:00Z", "check_in_minutes": 15},
            ["has 4 rounds", "is 2 duels", "Buchholz (", "opens 15 minutes before", "struck-through"],
            ["extra duels", "head to head"],
        ),
        ([DOUBLE | {"reset": False}], {}, ["a second puts you out"], ["once more"]),
    ],
)
def test_a_tournament_explains_its_own_rules(client, olga, stages, fields, said, unsaid):
    path = Evening(olga, 6, *stages, start=False, **fields).path
    english, italian = (
        client.get(path, headers={"Accept-Language": language}).text.partition('id="rules"')[2]
        for language in ("en", "it")
    )
    assert [words for words in said + unsaid if words in english] == said
    sentences, frasi = (set(re.findall(r"<li>(.+?)</li>", text)) for text in (english, italian))
    assert len(sentences) == len(frasi)
    assert sentences.isdisjoint(frasi)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stages", "reached"),
    [
        ([KNOCKOUT], ["Final", "Semi-finals", "Semi-finals", "Quarter-finals"]),
        ([KNOCKOUT | {"third_place": True}], ["Final", "Third place", "Fourth place", "Quarter-finals"]),
        ([DOUBLE], ["Final", *(f"Losers' bracket · Round {number}" for number in (4, 3, 2))]),
        ([LEAGUE | {"advance": 2}, KNOCKOUT], ["Final", *(f"Stage 1 · Place {rank}" for rank in (3, 4, 5))]),
    ],
)
def test_final_standings_show_what_decides_them(client, olga, stages, reached):
    evening = Evening(olga, 5, *stages)
    evening.play_out()
    table = (
        html.unescape(client.get(evening.path).text).partition("Final standings")[2].partition("</table>")[0]
    )
    assert re.findall(r'<td class="reached">(.*?)</td>', table) == ["Champion", *reached]
    assert "Points" not in table


def test_a_match_of_several_duels_shows_its_score_and_theirs(client, olga):
    evening = Evening(olga, 2, KNOCKOUT | {"duels": 3})
    for winner in ("p1", "p2", "p1"):
        evening.win(winner)
    [match] = evening.all("matches")
    for view in ("", "?projector"):
        page = client.get(evening.path + view).text
        assert re.findall(r'class="score">(.*?)<', page) == ["2", "1"]
        assert all(f"<span>{first} : {second}</span>" in page for first, second in match["scores"])


@pytest.mark.parametrize(
    ("duels", "scoring", "scores", "shown"),
    [
        (2, "points", [(900, 100), (100, 300)], ["1000", "400"]),
        (2, "wins", [(900, 100), (100, 300)], ["1 (1000)", "1 (400)"]),
        (2, "wins", [(300, 100), (100, 300), (50, 0)], ["2", "1"]),
        (1, "wins", [(100, 100), (50, 0)], ["50", "0"]),
        (3, "wins", [(100, 300), (50, None)], ["1", "✕"]),
    ],
)
def test_a_card_shows_the_score_that_decided(duels, scoring, scores, shown):
    how = "forfeit" if None in scores[-1] else "play"
    match = Match("m", 1, 1, None, "winners", ["ada", "bob"], "finished", None, (), scores, "ada", how)
    assert [side.score for side in card(match, {"duels": duels, "scoring": scoring}).sides] == shown


def test_a_struck_through_name_says_why(client, olga):
    evening = Evening(olga, 4, LEAGUE)
    evening["p4"].post(f"{evening.path}/withdraw")
    assert "p4</a></span> <small>withdrawn</small>" in client.get(evening.path).text


@pytest.mark.parametrize("view", ["", "?projector"])
def test_no_match_is_live_in_a_cancelled_tournament(client, olga, view):
    evening = Evening(olga, 2)
    marks = ("<span>live<", "match playing")
    assert all(mark in client.get(evening.path + view).text for mark in marks)
    duelctl("tournament", "cancel", evening.id, "--reason", "Closing time")
    assert not any(mark in client.get(evening.path + view).text for mark in marks)
