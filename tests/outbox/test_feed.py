import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ledger import backlog, feed
from ledger.models import FeedItem
from tests.helpers import duelctl
from tests.outbox.worker import send
from tests.tournaments.evening import Evening, work
from tests.tournaments.rules.hall import DOUBLE, SWISS
from tests.tournaments.test_arenas import Arena

pytestmark = pytest.mark.usefixtures("clock")


def types(api, query=""):
    return [item["type"] for item in api.all(f"/feed?{query}")]


def test_an_empty_feed_has_a_cursor_that_leads_to_the_first_item(anyone, ada, bob):
    page = anyone.get("/feed")
    assert (page["results"], page["next"]) == ([], None)
    duel = ada.beat(bob)
    [item] = anyone.get(f"/feed?after={page['cursor']}")["results"]
    assert (item["type"], item["at"]) == ("duel.finished", "2027-01-08T19:00:00Z")
    assert item["data"] == anyone.get(f"/duels/{duel}")


def test_a_tournament_is_told_in_order_with_its_public_objects(anyone, olga):
    cup = Evening(olga, 2)
    cup.play_out()
    created, started, opened, duel, finished, ended = anyone.all("/feed")
    assert types(anyone) == [
        *("tournament.created", "tournament.started", "match.opened"),
        *("duel.finished", "match.finished", "tournament.finished"),
    ]
    assert created["data"] == started["data"] == ended["data"] == anyone.get(cup.path)
    assert opened["data"] == finished["data"] == cup.all("matches")[0] | {"tournament": cup.id}
    assert duel["data"]["id"] == finished["data"]["duels"][0]


def test_cancellations_and_second_thoughts_are_news(anyone, ada, olga):
    ada.post(f"/duels/{ada.open()}/cancel")
    assert types(anyone) == ["duel.cancelled"]
    cup = Evening(olga, 2)
    match = cup.win("p1")
    cursor = anyone.get("/feed?after=latest")["cursor"]
    duelctl("duel", "void", match["duels"][0], "--reason", "A dispute", "--cascade")
    assert sorted(types(anyone, f"after={cursor}")) == [
        "duel.cancelled",
        "match.reopened",
        "tournament.revised",
    ]
    duelctl("tournament", "cancel", cup.id)
    assert "tournament.cancelled" in types(anyone, f"after={cursor}")


def test_a_match_that_a_cascade_undoes_is_reopened(anyone, olga):
    cup = Evening(olga, 4)
    semi, _, final = (cup.win(name) for name in ("p1", "p2", "p1"))
    duelctl("tournament", "rule", semi["id"], "--winner", "p4", "--reason", "A dispute", "--cascade")
    assert [item["data"]["id"] for item in anyone.all("/feed?type=match.reopened")] == [final["id"]]


def test_a_removed_match_keeps_its_ids(anyone, olga):
    cup = Evening(olga, 2, DOUBLE)
    first, _, reset = cup.win("p1"), cup.win("p2"), cup.match_of("p1")
    duelctl("duel", "void", first["duels"][0], "--reason", "A dispute", "--cascade")
    told = [item["data"] for item in anyone.all("/feed") if item["data"]["id"] == reset["id"]]
    assert told[0] == told[-1] == {"id": reset["id"], "tournament": cup.id, "status": "removed"}


@pytest.mark.slow
@pytest.mark.parametrize("limit", [1, 2, 100])
@pytest.mark.parametrize(
    "wanted", ["", "type=duel.finished", "type=match.opened,tournament.finished", "tournament={}"]
)
def test_a_cursor_resumes_exactly_under_any_filter(anyone, ada, bob, olga, wanted, limit):
    cup, other = Evening(olga, 4), Evening(olga, [ada, bob])
    wanted, seen, cursor = wanted.format(cup.id), [], "0"
    for step in (lambda: cup.win("p1"), other.play_out, lambda: ada.beat(bob), cup.play_out):
        step()
        while True:
            page = anyone.get(f"/feed?{wanted}&limit={limit}&after={cursor}")
            seen, cursor = seen + [item["id"] for item in page["results"]], page["cursor"]
            if not page["next"]:
                break
    fits = {
        "": lambda item: True,
        "type": lambda item: item["type"] in wanted,
        "tournament": lambda item: cup.id in (item["data"]["id"], item["data"].get("tournament")),
    }[wanted.partition("=")[0]]
    everything = anyone.get("/feed")
    assert seen == [item["id"] for item in everything["results"] if fits(item)] != []
    assert cursor == everything["cursor"]


def test_renames_and_erasures_hold_in_old_items(anyone, ada, bob):
    ada.beat(bob)
    anyone.get("/feed")
    duelctl("player", "rename", "ada", "lovelace")
    duelctl("player", "erase", "bob")
    [item] = anyone.all("/feed")
    assert item["data"]["players"] == ["lovelace", f"erased~{bob.player.pk}"]


def test_an_ordinary_action_does_not_touch_the_feed(ada, bob):
    ada.start(duel := ada.open(against=bob))
    with CaptureQueriesContext(connection) as queries:
        ada.act(duel, "deal", bets=[10, 0, 0])
    assert queries
    assert not [query for query in queries if "ledger_feed" in query["sql"]]  # a hash can spell "feed"


def test_not_even_the_cursor_tells_of_an_arenas_unanswered_game(anyone, olga):
    arena = Arena(olga, 2, {"format": "arena", "duration_seconds": 3_600})
    before = anyone.get("/feed")
    duel = arena["p1"].post(f"{arena.path}/play")["id"]
    arena["p1"].play(duel)
    work()
    assert anyone.get("/feed") == before
    duelctl("duel", "void", duel, "--reason", "A mistake")
    assert anyone.get("/feed") == before


def test_a_long_step_is_in_the_feed_whole_and_once(anyone, olga, monkeypatch):
    monkeypatch.setattr(backlog, "ROWS_PER_BATCH", 3)
    cup = Evening(olga, 8, SWISS | {"rounds": 2})
    cup.play_out()
    for type in ("match.opened", "match.finished"):
        told = [item["data"]["id"] for item in anyone.all(f"/feed?type={type}")]
        assert sorted(told) == sorted(match["id"] for match in cup.all("matches"))


def test_rebuilding_the_tables_tells_nothing_again(anyone, olga):
    Evening(olga, 2).play_out()
    before = anyone.get("/feed")
    duelctl("ledger", "rebuild")
    assert anyone.get("/feed") == before


def test_a_cursor_expires_only_once_an_item_after_it_is_forgotten(anyone, ada, bob, clock):
    ada.beat(bob)
    caught_up = anyone.get("/feed")["cursor"]
    clock.shift(feed.KEPT.total_seconds() - 1)
    kept = ada.beat(bob)
    send()
    assert len(anyone.get("/feed?after=0")["results"]) == 2
    clock.shift(3_600)
    send()
    assert "30 days" in anyone.get("/feed?after=0", expect="cursor_expired")["detail"]
    anyone.get("/feed/live?after=0", expect=410)
    for query in ("", f"after={caught_up}"):
        assert [item["data"]["id"] for item in anyone.all(f"/feed?{query}")] == [kept]


def test_a_page_costs_the_same_queries_however_many_items_it_has(anyone, olga, django_assert_num_queries):
    cup = Evening(olga, 8, SWISS)
    cup.win("p1")
    send()
    with CaptureQueriesContext(connection) as few:
        anyone.get("/feed")
    count, items = len(few), FeedItem.objects.count()
    cup.play_out()
    send()
    with django_assert_num_queries(count):
        assert len(anyone.get("/feed")["results"]) > 2 * items


@pytest.mark.parametrize(
    "query",
    ["after=soon", "after=-1", "after=7", "after=" + "9" * 40, "after=%C2%B2", "type=duel.turn", "limit=0"],
)
def test_bad_input_names_its_field(anyone, query):
    assert list(anyone.get(f"/feed?{query}", expect=400)["errors"]) == [query.partition("=")[0]]


def test_an_unknown_tournament_is_not_found(anyone):
    anyone.get("/feed?tournament=nothing", expect=404)
