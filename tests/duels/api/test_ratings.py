import pytest

from duels import selectors
from ledger.verify import verify
from tests.api import Api
from tests.duels.quick import beat, quick
from tests.helpers import duelctl
from tests.tournaments.evening import wait, work


def test_quick_match_gives_my_unstarted_table_else_a_seat_else_a_new_one(ada, bob, eve):
    duel = quick(ada, expect=201)
    assert quick(ada, expect=200) == duel
    eve.post(f"/duels/{duel}/join", expect="seat_taken")
    assert quick(bob, expect=200) == quick(bob) == duel
    ada.start(duel)
    assert quick(ada, expect=201) != duel


def test_quick_match_prefers_a_finished_first_game_then_one_under_way(clock, ada):
    tables = []
    for move in (ada.start, ada.leave, None):
        tables.append(quick(ada))
        clock.shift(1)
        if move:
            move(tables[-1])
    assert [quick(Api.of(name)) for name in ("p1", "p2", "p3")] == [tables[1], tables[0], tables[2]]


def test_quick_match_passes_over_a_table_that_is_overdue(clock, ada, bob):
    lapsed = quick(ada)
    clock.shift(86_400)
    assert quick(bob, expect=201) != lapsed


def test_a_quick_duel_moves_both_ratings_and_shows_in_history_and_leaderboard(ada, bob, eve):
    duel = beat(ada, bob)
    assert [(p["username"], p["rating"]) for p in eve.all("/leaderboard?limit=1")] == [
        ("ada", 1_513),
        ("bob", 1_487),
    ]
    [point] = eve.all("/players/ada/ratings")
    assert (point["duel"], point["change"], eve.get(f"/duels/{duel}")["rated"]) == (duel, 13, True)


def test_a_rating_is_provisional_for_ten_duels(clock, ada, bob):
    for _ in range(10):
        assert ada.get("/me")["provisional"]
        beat(ada, bob)
        clock.shift(86_400)
    assert not ada.get("/me")["provisional"]


def test_a_chosen_opponent_is_never_rated(ada, bob):
    duel = ada.open(against=bob)
    ada.play(duel)
    bob.leave(duel)
    assert (ada.get(f"/duels/{duel}")["rated"], ada.all("/leaderboard")) == (False, [])
    assert ada.get(f"/duels/{duel}")["unrated_because"] == "friendly"


def test_a_no_show_is_unrated(clock, ada, bob):
    duel = quick(ada)
    quick(bob)
    ada.leave(duel)
    wait(clock, 86_400)
    assert (ada.get(f"/duels/{duel}")["rated"], ada.get("/me")["rating"]) == (False, 1_500)
    assert ada.get(f"/duels/{duel}")["unrated_because"] == "no_show"


def timed_out(ada, bob):
    work()
    duel = quick(ada)
    ada.play(quick(bob))
    bob.start(duel)
    return duel


def test_declaring_an_outage_takes_back_the_rating_of_a_timeout(clock, ada, bob):
    duel = timed_out(ada, bob)
    wait(clock, 900)
    assert bob.get("/me")["rating"] < 1_500
    duelctl("outage", "declare", "--from", "2027-01-08T19:10Z", "--reason", "Router down")
    assert (bob.get("/me")["rating"], bob.get("/me")["losses"]) == (1_500, 1)
    assert (bob.get(f"/duels/{duel}")["unrated_because"], verify().faults) == ("outage", [])


def test_a_profile_shows_an_uncertainty_that_shrinks_and_that_a_void_restores(client, ada, bob):
    assert "1,500 ± 100" in client.get("/players/ada").text
    duels = [beat(ada, bob) for _ in range(3)]
    assert ada.get("/players/ada")["deviation"] == 98
    for duel in duels:
        duelctl("duel", "void", duel, "--reason", "Test")
        assert 98 <= ada.get("/me")["deviation"] <= 100
    assert ada.get("/me").items() >= {"rating": 1_500, "deviation": 100, "opponents": 0}.items()


def test_the_last_of_a_history_are_the_same_as_in_the_whole(clock, ada, bob):
    for winner, loser in [(ada, bob), (bob, ada), (ada, bob)]:
        [duel] = {player.post("/duels/quick")["id"] for player in (winner, loser)}
        winner.play(duel)
        loser.give_up(duel)
        clock.shift(1)
    whole = selectors.rating_history(ada.player)
    assert whole[0].rating - whole[0].change == 1_500
    assert selectors.rating_history(ada.player, last=2) == whole[1:]


def draw(one, other):
    duel = quick(one)
    assert quick(other) == duel
    one.play(duel)
    other.play(duel)  # the same moves on the same cards
    return [player.get("/me")["rating"] for player in (one, other)]


def test_a_draw_between_equals_moves_neither_rating(ada, bob):
    assert draw(ada, bob) == [1_500, 1_500]
    assert [point["change"] for point in ada.all("/players/ada/ratings")] == [0]


@pytest.mark.parametrize("stronger_first", [True, False])
def test_a_draw_between_unequals_brings_them_closer(ada, bob, stronger_first):
    for _ in range(2):
        beat(ada, bob)
    before = ada.get("/me")["rating"]
    stronger, weaker = draw(ada, bob) if stronger_first else reversed(draw(bob, ada))
    assert 3_000 - before < weaker < 1_500 < stronger < before
    assert stronger + weaker == 3_000
