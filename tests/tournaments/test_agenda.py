"""What `GET /me` says waits for a player."""

import pytest

from tests.api import Api
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, in_minutes, wait
from tournaments import selectors

pytestmark = pytest.mark.django_db


def mine(player, *names):
    me = player.get("/me")
    return [me[name] for name in names]


def test_only_its_own_player_hears_of_a_game_and_its_grace(clock, ada, bob):
    duel = ada.open(bob)
    assert mine(ada, "playing", "away") == [[], []]
    ada.start(duel)
    before = bob.get("/me")
    assert mine(ada, "playing", "away") == [[duel], []]
    ada.post(f"/duels/{duel}/away")
    assert mine(ada, "playing", "away") == [[duel], [duel]]
    assert bob.get("/me") == before
    ada.start(duel)
    wait(clock, ada.get(f"/duels/{duel}")["rules"]["game_seconds"] - 5)
    assert mine(ada, "playing", "away") == [[duel], []]
    ada.act(duel, "leave")
    assert mine(ada, "playing", "away") == [[], []]


def test_check_in_is_asked_for_from_when_it_opens_until_it_is_done(clock, olga, ada, bob):
    evening = Evening(olga, [ada, bob], start=False, starts_at=in_minutes(30), check_in_minutes=10)
    Evening(olga, [ada], start=False)
    assert mine(ada, "check_ins") == [[]]
    wait(clock, 20 * 60)
    bob.post(f"{evening.path}/check-in")
    assert mine(ada, "check_ins") + mine(bob, "check_ins") == [[evening.id], []]
    wait(clock, 10 * 60)
    assert mine(ada, "check_ins") == [[]]


def test_a_withdrawn_player_is_not_called_to_the_duel_that_runs_on(olga, ada, bob):
    evening = Evening(olga, [ada, bob])
    duel = evening.duel_of("ada")
    game = ada.start(duel)
    bob.post(f"{evening.path}/withdraw")
    assert mine(ada, "to_play", "released") == [[duel], []]
    ada.act(duel, "leave", step=game["step"])
    assert mine(bob, "to_play", "waiting", "released") == [[], [], [duel]]
    bob.start(duel)
    assert mine(bob, "to_play", "released") == [[duel], []]


def test_the_queries_do_not_grow_with_the_listeners(db, django_assert_num_queries):
    players = [Api.of(f"p{number}") for number in range(5)]
    for player in players:
        player.start(duel := player.open())
        player.post(f"/duels/{duel}/away")
    with django_assert_num_queries(4):
        agendas = selectors.agendas([player.player.pk for player in players])
    assert all(agenda.away for agenda in agendas.values())


def test_turns_come_most_urgent_first_and_waiting_duels_keep_their_order(clock, olga, ada, bob, eve):
    def then(duel):
        clock.shift(1)
        return duel

    alone, friendly = then(ada.open()), then(ada.open(against=bob))
    slow, quick = (then(Evening(olga, [ada, bob], start_seconds=s).duel_of("ada")) for s in (3_600, 30))
    me = ada.get("/me")
    assert (me["to_play"], me["alone"]) == ([quick, slow, friendly, alone], [alone])

    hidden = [then(eve.open(against=olga)) for _ in range(2)]
    for duel in hidden:
        eve.start(duel)
    eve.post(f"/duels/{hidden[1]}/away")
    assert olga.get("/me")["waiting"] == hidden


def test_me_has_the_start_windows_that_run_against_me_so_that_pages_hear_when_one_moves(clock, ada, bob):
    ada.open()
    duel = ada.open(against=bob)
    duelctl("duel", "extend", duel, "--seconds", "100", "--reason", "Late train")
    assert bob.get("/me")["start_by"] == ada.get("/me")["start_by"] == {duel: "2027-01-09T19:01:40Z"}
    ada.start(duel)
    assert bob.get("/me")["start_by"] == ada.get("/me")["start_by"] == {}
