"""A big tournament is shown a part at a time, and a page reads only what it shows."""

import html
import re

import pytest
from django.db import connection
from django.test import Client

from duels.players import accounts
from duels.players.models import Player
from tests.api import Api
from tests.tournaments.evening import Evening, work
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS
from tournaments import layout, selectors
from tournaments.admin import holding_up
from tournaments.layout import view
from tournaments.selectors import finding
from tournaments.services import entries, rulings, setup

pytestmark = pytest.mark.django_db
LINE, MATCH = r'<tr[^>]*data-player="([^"]+)"', r'data-match="\w+-(\w+)"'


def crowd(count, prefix="p"):
    usernames = [f"{prefix}{number:04}" for number in range(1, count + 1)]
    return accounts.create_players(usernames=usernames)


def started(olga, players, *stages):
    evening = Evening(olga, [], *stages, start=False)
    entries.enter(tournament_id=evening.id, players=players, by=None)
    setup.start(tournament_id=evening.id, by=None)
    work()
    return evening


def rule(evening, rounds):
    """The first player wins each match that can be played, so many times over."""
    for _ in range(rounds):
        for match in selectors.state(evening.id).unfinished():
            if match.opens_at:
                winner = Player.objects.get(pk=match.players[0])
                rulings.rule(match_id=f"{evening.id}-{match.key}", winner=winner, by=None, reason="Test")
        work()


def signed_in(player):
    client = Client()
    client.force_login(player)
    client.get("/rules")  # the first request renews the session
    return client


def admin_page(evening):
    return f"/admin/tournaments/tournament/{evening.id}/change/"


def current(text):
    return re.findall(r'aria-current="true">([^<]+)', html.unescape(text))


def follow(client, evening, text, label):
    links = re.findall(r'href="(\?[^"#]*)#([^"]+)"(?: aria-label="([^"]+)")?>([^<]+)', text)
    query, anchor = next(link[:2] for link in links if label in map(html.unescape, link[2:]))
    following = client.get(evening.path + html.unescape(query)).text
    assert f'id="{anchor}"' in following
    return following


def cost(client, path):
    """Queries, rows read and bytes."""
    asked = []

    def note(execute, sql, parameters, many, context):
        asked.append((sql, parameters))
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(note):
        answer = client.get(path)
    assert answer.status_code == 200
    rows = 0
    with connection.cursor() as cursor:
        for sql, parameters in asked:
            if sql.startswith("SELECT"):
                cursor.execute(sql, parameters)
                rows += len(cursor.fetchall())
    return len(asked), rows, len(answer.content)


@pytest.mark.slow
@pytest.mark.parametrize("stage", [SWISS, DOUBLE, LEAGUE])
def test_no_page_costs_more_for_a_bigger_field(olga, stage, monkeypatch):
    monkeypatch.setattr(holding_up, "MOST_SORTED", 20)
    monkeypatch.setattr(finding, "LARGEST_FIELD_SCANNED", 20)
    operator, costs = signed_in(olga.player), []
    for size, prefix in ((256, "a"), (1_024, "b")):
        players = crowd(size, prefix)
        evening = started(olga, players, stage | {"groups": size // 4} if stage == LEAGUE else stage)
        player, match = players[100], evening.operator.get(f"{evening.path}/matches?limit=1")["results"][0]
        pages = {
            "visitor": (Client(), evening.path),
            "player": (signed_in(player), f"{evening.path}/fragment"),
            "projector": (Client(), f"{evening.path}?projector"),
            "found": (Client(), f"{evening.path}?player={player.username}"),
            "suggested": (Client(), f"{evening.path}?player={prefix}0"),
            "admin": (operator, admin_page(evening)),
            "front": (operator, "/admin/"),
            "rule": (operator, admin_page(evening).replace("change/", f"decide/rule/?match={match['id']}")),
        }
        costs.append({name: cost(*page) for name, page in pages.items()})
    for name, (queries, rows, size) in costs[1].items():
        fewer_queries, fewer_rows, smaller = costs[0][name]
        assert queries <= fewer_queries + 1, (name, costs)
        assert 0 < rows <= 1.1 * fewer_rows + 10, (name, costs)
        assert size <= 1.15 * smaller, (name, costs)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "stage"),
    [(128, DOUBLE), (128, SWISS), (32, LEAGUE | {"legs": 2}), (512, LEAGUE | {"groups": 16})],
)
def test_no_page_is_over_300_kb_even_with_the_heaviest_names(olga, count, stage):
    players = crowd(count, "𠀀" * 26)
    evening, operator = started(olga, players, stage | {"duels": 9}), signed_in(olga.player)
    padding = "&".join(f"page-{number}={'9' * 12}" for number in range(500))
    for query in ("", "projector", f"player={players[0].username}", padding):
        for path in (evening.path, admin_page(evening)):
            assert len(operator.get(f"{path}?{query}").content) < 300_000


def test_a_board_that_is_too_heavy_whole_comes_in_parts(client, olga, monkeypatch):
    monkeypatch.setattr(view, "MAX_BYTES", 1_000)
    text = client.get(started(olga, crowd(8), SWISS).path).text
    assert "list paged" in text


def test_a_swiss_opens_at_the_readers_line_and_match(client, olga):
    players = crowd(200)
    evening, reader = started(olga, players, SWISS), signed_in(players[170])
    assert current(client.get(evening.path).text) == ["Page 1", "Page 1"]
    text = reader.get(evening.path).text
    assert current(text) == ["Page 4", "Page 3"]
    assert "p0171" in re.findall(LINE, text)
    assert "s1r1m71" in re.findall(MATCH, text)
    assert (len(re.findall(LINE, text)), len(re.findall(MATCH, text))) == (50, 32)
    assert re.findall(LINE, follow(reader, evening, text, "Page 1"))[0] == "p0001"
    assert current(client.get(evening.path).text) == ["Page 1", "Page 1"]


def test_a_search_says_that_there_are_more_and_one_player_comes_with_only_their_neighbours(client, olga):
    path = started(olga, crowd(200), SWISS).path
    assert "There are more." in client.get(f"{path}?player=p01").text
    assert "There are more." not in client.get(f"{path}?player=p017").text
    assert re.findall(LINE, client.get(f"{path}?player=p0172").text) == [f"p017{n}" for n in range(1, 6)]


def test_a_search_of_a_huge_field_asks_for_the_start_of_a_name(client, olga, monkeypatch):
    path = started(olga, crowd(4), SWISS).path
    assert "from its start" not in client.get(f"{path}?player=zed").text
    monkeypatch.setattr(finding, "LARGEST_FIELD_SCANNED", 3)
    assert "from its start" in client.get(f"{path}?player=0002").text


def test_a_search_of_a_finished_big_field_gives_the_players_final_place(client, olga, monkeypatch):
    monkeypatch.setattr(view, "SMALL", view.Limits(matches=64, lines=4, groups=16))
    evening = started(olga, crowd(8), KNOCKOUT)
    rule(evening, 3)
    assert "p0008" in re.findall(LINE, client.get(f"{evening.path}?player=p0008").text)


def test_a_match_with_no_players_yet_says_so(client, olga):
    assert client.get(started(olga, crowd(4), KNOCKOUT).path).text.count("to be decided") == 1


@pytest.fixture
def _little_room(monkeypatch):
    monkeypatch.setattr(layout, "ROOMY", view.Room(whole=0, page=view.Limits(matches=3, lines=4, groups=1)))


@pytest.mark.usefixtures("_little_room")
def test_groups_open_at_the_readers_own_and_link_to_other_groups_rounds_and_stages(client, olga):
    players = crowd(7)
    evening = started(olga, players, LEAGUE | {"groups": 3, "advance": 1}, KNOCKOUT)
    text = signed_in(players[2]).get(evening.path).text
    assert (current(text), re.findall(LINE, text)) == (["Group 3"], ["p0003", "p0004"])
    rule(evening, 1)
    text = client.get(evening.path).text
    assert (current(text), re.findall(MATCH, text)) == (["Group 1", "Round 2"], ["s1g1r2m1"])
    assert re.findall(MATCH, follow(client, evening, text, "Round 3")) == ["s1g1r3m1"]
    assert re.findall(MATCH, follow(client, evening, text, "Group 2")) == ["s1g2r1m1"]
    rule(evening, 2)
    text = client.get(evening.path).text
    assert current(text) == ["Stage 2: Knockout", "Semi-finals"]
    assert current(follow(client, evening, text, "Stage 1: Round robin"))[1:] == ["Group 1", "Round 3"]
    assert re.findall(MATCH, client.get(f"{evening.path}?player=p0007").text) == ["s1g1r1m1", "s1g1r2m1"]


@pytest.mark.usefixtures("_little_room")
def test_a_knockout_opens_at_the_readers_bracket_and_ends_as_a_tree(client, olga):
    players = crowd(16)
    evening = started(olga, players, DOUBLE)
    rule(evening, 1)
    text = client.get(evening.path).text
    assert current(text) == ["Winners' bracket", "Round 2"]
    assert current(follow(client, evening, text, "Losers' bracket")) == ["Losers' bracket", "Round 1"]
    tree = follow(client, evening, text, "Round 3")
    assert "tree paged" in tree
    assert re.findall(MATCH, tree) == ["s1w3m1", "s1w3m2", "s1w4m1"]
    text = signed_in(players[10]).get(evening.path).text
    assert (current(text), re.findall(MATCH, text)) == (["Losers' bracket", "Round 1"], ["s1l1m4"])


@pytest.mark.slow
@pytest.mark.usefixtures("_little_room")
@pytest.mark.parametrize("stages", [[DOUBLE], [SWISS | {"advance": 3}, KNOCKOUT | {"third_place": True}]])
def test_the_links_reach_every_match_and_place(client, olga, stages):
    evening = started(olga, crowd(9), *stages)
    rule(evening, 10)
    seen, waiting, matches, reached = set(), {"?"}, set(), {}
    while waiting:
        seen.add(query := waiting.pop())
        text = html.unescape(client.get(evening.path + query).text)
        matches.update(re.findall(MATCH, text))
        reached.update(re.findall(r'data-player="(\w+)">\s*<td>.*\s*<td class="reached">(.*?)</td>', text))
        links = re.findall(r'href="(\?[^"#]*)#', text)
        is_alone = re.compile(r"\?page-places=\d+").fullmatch
        links = [link for link in links if is_alone(link) or not re.search("places|player=|page-table", link)]
        waiting |= {"?" + "&".join(sorted(link[1:].split("&"))) for link in links} - seen
    assert evening.get()["status"] == "finished"
    assert matches == set(selectors.state(evening.id).matches)
    assert len(reached) == 9
    if stages[1:]:
        table = olga.all(f"{evening.path}/standings?stage=1")
        assert all(reached[x["player"]] == f"Stage 1 · Place {x['rank']}" for x in table[3:])


@pytest.mark.usefixtures("_little_room")
@pytest.mark.parametrize("value", ["0", "99", "x", "²", "9" * 30, "%00", ""])
def test_a_part_that_there_is_not_is_the_usual_one(client, olga, value):
    path = started(olga, crowd(8), DOUBLE).path
    asked = "&".join(f"{name}={value}" for name in ("stage", "bracket", "round", "page-round-1-winners-1"))
    assert re.findall(MATCH, client.get(f"{path}?{asked}").text) == re.findall(MATCH, client.get(path).text)


@pytest.mark.parametrize(("largest", "inside"), [(1_000, ["ada", "adam"]), (1, [])])
def test_a_big_field_is_searched_by_the_start_of_a_name(client, olga, monkeypatch, largest, inside):
    monkeypatch.setattr(finding, "LARGEST_FIELD_SCANNED", largest)
    evening = Evening(olga, list(map(Api.of, ["ada", "adam", "adele", "bob"])), start=False)
    evening["adele"].post(f"{evening.path}/withdraw")
    Api.of("adrian")
    assert client.get(f"{evening.path}?player=AD").context["found"] == ["ada", "adam"]
    assert client.get(f"{evening.path}?player=da").context["found"] == inside
    assert client.get(f"{evening.path}?player=adele").context["found"] == []


def test_holding_up_has_one_order_for_few_duels_and_for_many(olga, monkeypatch):
    operator, _, evening = signed_in(olga.player), started(olga, crowd(4, "q")), started(olga, crowd(16))
    paths = [page + query for page in ("/admin/", admin_page(evening)) for query in ("", "?holding-up=2")]

    def rows():
        return [[row.player for row in operator.get(path).context["holding_up"]] for path in paths]

    among_few = rows()
    assert list(map(len, among_few)) == [12, 8, 12, 4]
    monkeypatch.setattr(holding_up, "MOST_SORTED", 1)
    assert rows() == among_few
