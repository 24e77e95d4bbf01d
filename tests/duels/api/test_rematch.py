import pytest

from duels.players.models import Player
from duels.services import bots


@pytest.fixture
def duel(ada, bob, clock):
    """A rated duel that is over."""
    duel = ada.post("/duels/quick")["id"]
    bob.post("/duels/quick")
    ada.leave(duel)
    bob.leave(duel)
    return duel


def rematch(player, duel, expect):
    return player.post(f"/duels/{duel}/rematch", expect=expect)


def test_the_first_to_ask_invites_and_the_second_sits_down(ada, bob, duel):
    offered = rematch(bob, duel, 201)
    assert (offered["players"], offered["invited"], offered["rated"]) == (["bob"], "ada", False)
    assert rematch(bob, duel, 200) == offered
    taken = rematch(ada, duel, 200)
    assert (taken["id"], taken["players"], taken["status"]) == (offered["id"], ["bob", "ada"], "active")
    assert rematch(ada, duel, 200) == rematch(bob, duel, 200) == taken


def test_it_is_only_for_the_two_players_of_a_duel_that_is_over(ada, bob, eve, anyone, duel):
    rematch(anyone, duel, "unauthenticated")
    rematch(eve, duel, "forbidden")
    rematch(ada, "nosuchduel", "not_found")
    rematch(ada, ada.open(against=bob), "wrong_status")
    alone = ada.open()
    ada.post(f"/duels/{alone}/cancel")
    rematch(ada, alone, "wrong_status")


@pytest.mark.parametrize("answer", ["declined", "lapsed"])
def test_asking_again_holds_the_same_seat_again(ada, bob, duel, clock, settings, answer):
    table = rematch(ada, duel, 201)["id"]
    if answer == "declined":
        bob.post(f"/duels/{table}/decline")
    else:
        clock.shift(settings.INVITE_SECONDS)
    again = rematch(ada, duel, 200)
    assert (again["id"], again["invited"]) == (table, "bob")
    assert rematch(bob, duel, 200)["players"] == ["ada", "bob"]


def test_a_table_where_the_two_can_no_longer_meet_gives_way_to_a_new_one(
    ada, bob, eve, duel, clock, settings
):
    def cancel(table):
        ada.post(f"/duels/{table}/cancel")

    def expire(table):
        clock.shift(settings.RULES.start_seconds)

    def lose_to_a_stranger(table):
        bob.post(f"/duels/{table}/decline")
        eve.post(f"/duels/{table}/join")

    def finish(table):
        assert rematch(bob, duel, 200)["id"] == table
        ada.leave(table)
        bob.leave(table)

    tables = []
    for spoil in (cancel, expire, lose_to_a_stranger, finish):
        tables.append(rematch(ada, duel, 201)["id"])
        spoil(tables[-1])
    tables.append(rematch(bob, duel, 201)["id"])
    assert rematch(ada, duel, 200)["id"] == tables[-1]
    assert len(set(tables)) == 5


def test_the_house_accepts_at_once(ada):
    duel = ada.post("/duels", {"opponent": "house"})["id"]
    ada.leave(duel)
    bots.take_turns(paced=False)
    again = rematch(ada, duel, 201)
    assert (again["players"], again["status"]) == (["ada", "house"], "active")


def test_a_banned_opponent_cannot_be_asked_and_no_table_is_left_behind(ada, bob, duel):
    Player.objects.filter(username="bob").update(is_active=False)
    rematch(ada, duel, "invalid_request")
    assert ada.get("/duels?status=open")["results"] == []


def test_it_counts_toward_the_cap_on_unfinished_duels(ada, bob, duel):
    for _ in range(10):
        bob.open()
    rematch(bob, duel, "too_many_duels")
    rematch(ada, duel, 201)
    rematch(bob, duel, "too_many_duels")
