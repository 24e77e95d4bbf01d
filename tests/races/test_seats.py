"""Seats are taken under no lock that all tables share, and yet the cap and quick match hold."""

from collections import Counter
from functools import partial

import pytest
from django.db import connection

from duels import models
from duels.players import accounts
from duels.projections import DUELS
from duels.services import games, seating, tables
from ledger import store
from ledger.locks import writing
from ledger.verify import verify
from tests.races.racing import locks_off, overtake, race

on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer.")


@pytest.fixture
def players(committing_db):
    yield accounts.create_players(usernames=[f"p{number}" for number in range(9)])
    assert verify().faults == []


def statuses():
    return Counter(models.Duel.objects.values_list("status", flat=True))


def seekers(players):
    return [partial(tables.quick_match, player=player) for player in players]


def every_way_past_the_cap(players):
    me, *others = players
    for _ in range(seating.MAX_UNFINISHED_DUELS - 1):
        tables.open_table(player=me)
    joins = [partial(tables.join, duel_id=tables.open_table(player=p).id, player=me) for p in others[:3]]
    return race(*joins, *[partial(tables.open_table, player=me)] * 3, *seekers([me]))


def test_racing_for_seats_cannot_pass_the_cap(players):
    assert every_way_past_the_cap(players) == {"ok": 1, "too_many_duels": 6}


@on_postgresql
def test_control_without_locks_the_cap_is_passed(players):
    with locks_off():
        assert every_way_past_the_cap(players)["ok"] > 1


@pytest.mark.parametrize("count", [2, 3, 8])
def test_those_who_ask_for_a_quick_match_at_once_meet(players, count):
    assert race(*seekers(players[:count])) == {"ok": count}
    assert statuses() == Counter(active=count // 2, open=count % 2)


@on_postgresql
def test_control_without_locks_they_each_open_a_table(players):
    with locks_off():
        race(*seekers(players[:2]))
    assert statuses() == {"open": 2}


def test_a_double_click_on_quick_match_takes_one_seat(players):
    assert race(*seekers([players[0]] * 4)) == {"ok": 4}
    assert statuses() == {"open": 1}


def test_seekers_share_out_the_tables_that_wait(players):
    for _ in range(4):
        games.start(duel_id=tables.quick_match(player=players[0])[0].id, player=players[0])
    assert race(*seekers(players[1:5])) == {"ok": 4}
    assert statuses() == {"active": 4}


@on_postgresql
def test_a_table_that_fills_just_before_it_is_claimed_is_passed_over(players):
    tables.quick_match(player=players[0])
    overtake(*seekers(players[1:3]), at=(seating, "lock_first_free"))
    assert statuses() == {"active": 1, "open": 1}


@on_postgresql
def test_a_table_whose_player_is_in_the_middle_of_an_action_is_waited_for(players):
    duel = tables.quick_match(player=players[0])[0].id

    def act():
        with writing():
            store.lock(DUELS, duel)

    overtake(act, *seekers(players[1:2]), at=(store, "lock"), afterwards=True)
    assert statuses() == {"active": 1}


@on_postgresql
def test_a_seat_that_is_being_taken_holds_up_no_other(players):
    waiting = tables.open_table(player=players[0]).id
    tables.quick_match(player=players[0])
    with writing():
        tables.open_table(player=players[1])
        tables.quick_match(player=players[1])
        others = [
            partial(tables.open_table, player=players[2]),
            partial(tables.join, duel_id=waiting, player=players[3]),
            *seekers(players[4:6]),
        ]
        assert race(*others) == {"ok": 4}
