from functools import partial

import pytest
from django.db import connection

from duels import selectors
from duels.players import accounts
from duels.projections import DUELS
from duels.rules.game import Move
from duels.services import clocks, games, tables
from ledger import store
from ledger.locks import reading, writing
from ledger.verify import verify
from tests.races.racing import locks_off, race

DEAL = Move("deal", (100, 0, 0))


@pytest.fixture
def players(committing_db):
    yield accounts.create_players(usernames=[f"p{number}" for number in range(9)])
    assert verify().faults == []


@pytest.fixture
def duel(players):
    return tables.open_table(player=players[0]).id


def count(duel, type):
    return sum(record.type == type for record in store.read_records(duel))


def eight_copies(duel, player):
    games.start(duel_id=duel, player=player)
    return race(*[partial(games.act, duel_id=duel, player=player, move=DEAL, step=0)] * 8)


def test_eight_copies_of_one_action_act_once(duel, players):
    assert eight_copies(duel, players[0]) == {"ok": 8}
    assert count(duel, "bet_placed") == 1


def test_control_without_locks_the_copies_collide(duel, players):
    with locks_off():
        assert eight_copies(duel, players[0])["collision"]


def test_eight_joiners_fill_one_seat(duel, players):
    outcomes = race(*[partial(tables.join, duel_id=duel, player=player) for player in players[1:]])
    assert outcomes == {"ok": 1, "seat_taken": 7}
    assert count(duel, "player_joined") == 1


def test_two_starters_give_one_first_game(duel, players):
    tables.join(duel_id=duel, player=players[1])
    outcomes = race(*[partial(games.start, duel_id=duel, player=player) for player in players[:2]])
    assert outcomes == {"ok": 1, "not_your_turn": 1}
    assert count(duel, "game_started") == 1


def test_an_action_that_races_the_deadline_gives_one_ending_and_one_penalty(clock, duel, players):
    games.start(duel_id=duel, player=players[0])
    clock.shift(900)
    leave = partial(games.act, duel_id=duel, player=players[0], move=Move("leave"))
    assert race(leave, leave, clocks.sweep, clocks.sweep) == {"game_over": 2, "ok": 2}
    assert count(duel, "game_ended") == count(duel, "penalty_applied") == 1
    assert selectors.state(duel).games[0].end == "timeout"


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one lock for everything.")
def test_a_duel_that_is_held_keeps_no_other_from_its_deadline(clock, duel, players):
    clock.shift(1)
    other = tables.open_table(player=players[1]).id
    clock.shift(86_400)
    with writing():
        store.lock(DUELS, duel)
        assert race(clocks.sweep) == {"ok": 1}
        assert [selectors.state(each).status for each in (duel, other)] == ["open", "cancelled"]
    clocks.sweep()
    assert selectors.state(duel).status == "cancelled"


def test_a_snapshot_holds_through_another_inside_it(duel, players):
    with reading():
        with reading():
            selectors.state(duel)
        assert race(partial(tables.join, duel_id=duel, player=players[1])) == {"ok": 1}
        assert selectors.state(duel).status == "open"


def test_a_wave_of_deadlines_gives_each_game_one_penalty(clock, players, settings):
    settings.RATE_LIMITS = False
    duels = [tables.open_table(player=players[0]).id for _ in range(clocks.WAVE)]
    for duel in duels:
        games.start(duel_id=duel, player=players[0])
    clock.shift(900)
    clocks.sweep()
    assert {count(duel, "penalty_applied") for duel in duels} == {1}
