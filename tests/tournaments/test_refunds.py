import pytest

from duels.models import Tally
from ledger.verify import verify
from tests.duels.quick import beat, meet, ratings
from tests.helpers import duelctl
from tests.tournaments.evening import RatedEvening
from tournaments.services import moderation


def exact(player):
    return Tally.objects.get(player=player.player).mu_change


def test_opponents_get_back_what_they_lost_and_keep_what_they_won(olga, ada, bob, eve):
    lost = [beat(eve, ada), beat(eve, ada)]
    beat(bob, eve)
    before = exact(bob)
    cup = RatedEvening(olga, [eve, bob])
    cup.play_out()
    [cheats] = ratings(eve)
    [adas] = ratings(ada)
    answer = olga.post("/players/eve/ban", {"reason": "Told the cards", "refund": True})
    assert (answer["status"], answer["tournaments"]) == ("banned", [cup.id])
    assert answer["refunds"][0] == {"player": "ada", "points": 1_500 - adas, "duels": sorted(lost)}
    assert (exact(ada), exact(bob), olga.get("/players/eve")["rating"]) == (0, before, cheats)
    last = olga.get(f"/duels/{lost[0]}/ledger")["events"][-1]
    assert (last["type"], last["data"]["note"]["reason"]) == ("rating_refunded", "Told the cards")
    assert olga.get(f"/duels/{lost[0]}")["refunded"] == ["ada"]
    assert [point["change"] for point in ada.all("/players/ada/ratings")] == [0, 0]
    assert verify().faults == []


def test_a_preview_lists_refunds_and_tournaments_and_changes_nothing(olga, ada, eve):
    cup = RatedEvening(olga, [eve, ada])
    cup.play_out()
    changes = olga.post("/players/eve/ban?preview=true", {"refund": True})["changes"]
    assert changes[1].startswith("ada gets back the 13.1 rating points lost in ")
    assert changes[2] == f"eve played in Cup ({cup.id}), whose results stand."
    assert duelctl("player", "ban", "eve", "--refund", "--preview", "--json") == {"changes": changes}
    assert ratings(ada, eve) == [1_487, 1_513]


def test_a_refund_can_follow_a_ban_and_a_repeat_gives_only_what_was_lost_since(olga, ada, bob, eve):
    beat(eve, ada)
    eve.play(under_way := meet(eve, bob))
    moderation.ban(player=eve.player, by=None)
    assert ratings(ada) == [1_487]
    assert "+13" in duelctl("player", "ban", "eve", "--refund")
    assert olga.post("/players/eve/ban?preview=true", {"refund": True}) == {"changes": []}
    bob.give_up(under_way)
    refunds = duelctl("player", "ban", "eve", "--refund", "--json")["refunds"]
    assert ([each["player"] for each in refunds], exact(ada), exact(bob)) == (["bob"], 0, 0)


@pytest.mark.parametrize("void_first", [True, False])
def test_a_void_and_a_refund_give_a_loss_back_once(ada, eve, void_first):
    duel = beat(eve, ada)
    steps = [("duel", "void", duel, "--reason", "Test"), ("player", "ban", "eve", "--refund")]
    for step in steps if void_first else reversed(steps):
        duelctl(*step)
    assert list(Tally.objects.values_list("mu_change", "sigma_change", "rated_duels")) == [(0, 0, 0)] * 2
    assert verify().faults == []


def test_only_an_operator_refunds_and_only_on_a_plain_yes(olga, ada, eve):
    beat(eve, ada)
    ada.post("/players/eve/ban", {"refund": True}, expect="forbidden")
    olga.post("/players/eve/ban", {"refund": "yes"}, expect="invalid_request")
    assert ratings(ada) == [1_487]
