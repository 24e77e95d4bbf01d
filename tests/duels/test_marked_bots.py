"""Accounts that are marked as programs: making them, quick match, ratings and the leaderboard."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from duels import selectors
from duels.models import Tally
from duels.rules import commands, rater, referee
from duels.services import bots
from ledger import sql
from ledger.rebuild import rebuild
from ledger.verify import verify
from tests.api import Api
from tests.duels.quick import beat, meet, quick
from tests.helpers import duelctl, refused


@pytest.fixture
def hal(db):
    return Api.of("hal", bot=True)


@pytest.fixture
def kit(db):
    return Api.of("kit", bot=True)


def ranked(api, query=""):
    return [profile["username"] for profile in api.all(f"/leaderboard{query}")]


def test_each_way_of_making_an_account_can_mark_it(anyone, olga):
    anyone.post("/players", {"username": "one", "password": "a long pass phrase", "bot": True})
    olga.post("/players", {"username": "two", "bot": True})
    olga.post("/players", {"username": "person", "bot": False})
    [made] = duelctl("player", "create", "three", "--bot", "--json")
    assert Api(token=made["token"]).get("/me")["bot"]
    assert [each["username"] for each in olga.all("/players") if each["bot"]] == ["one", "two", "three"]
    assert "marked" in duelctl("player", "list", "two")
    assert "marked" not in duelctl("player", "list", "person")
    assert "bot" in olga.post("/players", {"username": "four", "bot": "yes"}, expect=400)["errors"]


def test_the_mark_outlasts_a_rename_and_an_erasure(olga, hal):
    olga.post("/players/hal/rename", {"username": "harold"})
    assert olga.get("/players/harold")["bot"]
    assert olga.post("/players/harold/erase")["bot"]


def test_the_server_neither_accepts_nor_plays_for_one(ada, hal):
    duel = ada.post("/duels", {"opponent": "hal"})
    assert (duel["status"], duel["invited"]) == ("open", "hal")
    hal.post(f"/duels/{duel['id']}/join")
    ada.leave(duel["id"])
    assert not bots.take_turns(paced=False)
    assert ada.get(f"/duels/{duel['id']}")["games"]["hal"] == "waiting"


@pytest.mark.parametrize(
    ("opponent", "marked", "because"),
    [("ada", ["hal"], "bot"), ("house", ["hal", "house"], "bot"), ("kit", ["hal", "kit"], "friendly")],
)
def test_an_invitation_names_its_bots_and_says_why_it_is_unrated(ada, hal, kit, opponent, marked, because):
    path = f"/duels/{hal.post('/duels', {'opponent': opponent})['id']}"
    if guest := {"ada": ada, "kit": kit}.get(opponent):
        guest.post(f"{path}/join")
    assert (hal.get(path)["bots"], hal.get(path)["unrated_because"]) == (marked, because)


@pytest.mark.parametrize("order", ["hal ada kit bob", "ada hal kit bob"])
def test_quick_match_keeps_people_and_bots_apart(ada, bob, hal, kit, order):
    players = {api.name: api for api in (ada, bob, hal, kit)}
    first, second, *others = order.split()
    for name in (first, second):
        players[name].post("/duels/quick", expect=201)
    seated = [players[name].post("/duels/quick", expect=200) for name in others]
    assert [(duel["players"], duel["rated"]) for duel in seated] == [
        (["hal", "kit"], True),
        (["ada", "bob"], True),
    ]


def test_each_kind_has_its_own_leaderboard(ada, bob, hal, kit, client):
    beat(ada, bob)
    beat(kit, hal)
    assert (ranked(ada), ranked(ada, "?bots=true&limit=1")) == (["ada", "bob"], ["kit", "hal"])
    assert ranked(ada, "?bots=true&established=true") == []
    for query, names in (("", ["ada", "bob"]), ("&bots=true", ["kit", "hal"])):
        lines = client.get(f"/leaderboard?show=all{query}").context["lines"]
        assert [profile.username for _, profile, _ in lines] == names
    assert "rated only against other bots" in client.get("/players/kit").text
    assert "1,513" in client.get("/players/kit").text
    assert verify().faults == []


def test_a_tally_on_the_wrong_leaderboard_is_found_and_mended(hal, kit):
    beat(kit, hal)
    Tally.objects.update(is_marked_bot=False)
    assert len(verify().faults) == 2
    rebuild()
    assert (ranked(hal), ranked(hal, "?bots=true")) == ([], ["kit", "hal"])


def test_quick_match_limits_the_meetings_of_bots_too(hal, kit):
    for _ in range(rater.MAX_MEETINGS):
        beat(hal, kit)
    assert hal.get(f"/duels/{meet(hal, kit)}")["unrated_because"] == "repeat"


def test_the_rules_note_a_bot_only_as_a_quick_duel_opens(ada, bob, hal, clock):
    friendly, of_a_bot, of_a_person = (
        ada.open(),
        hal.post("/duels/quick")["id"],
        bob.post("/duels/quick")["id"],
    )
    opened_at = timezone.now()
    clock.shift(1)
    for duel, now in ((friendly, opened_at), (of_a_bot, opened_at), (of_a_person, timezone.now())):
        with refused("wrong_status", "as it opens"):
            referee.decide(selectors.state(duel), commands.NoteMarkedBot(), now, b"")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by its statistics")
@pytest.mark.parametrize("bot", [False, True])
def test_each_kind_is_read_from_indexes_of_its_own(db, bot):
    player = Api.of("someone", bot=bot)
    with CaptureQueriesContext(connection) as queries:
        quick(player)
        for established in ("false", "true"):
            ranked(player, f"?bots={str(bot).lower()}&established={established}")
    reads = [query["sql"] for query in queries if "ORDER BY" in query["sql"]]
    plans = " ".join(row[-1] for read in reads for row in sql.execute(f"EXPLAIN QUERY PLAN {read}"))
    for index in ("duel_quick", "leaderboard", "leaderboard_established"):
        assert index + "_bots" * bot in plans.split()


def test_the_lobby_lists_no_table_at_which_only_a_bot_can_sit(hal, ada, client):
    for_bots, for_people = (player.post("/duels/quick")["id"] for player in (hal, ada))
    page = client.get("/").text
    assert (for_bots in page, for_people in page) == (False, True)
