"""`play` never locks the tournament, so it races other players, the worker and operators."""

from functools import partial
from unittest import mock

import pytest
from django.db import connection

from duels.models import ArenaSeat
from duels.players import accounts
from duels.projections import DUELS
from duels.rules.game import Move
from duels.services import games, seeds
from ledger import store, verify
from tests.races.racing import locks_off, overtake, race
from tests.tournaments.evening import wait, work
from tournaments import selectors
from tournaments.selectors import arenas as arena_selectors
from tournaments.services import arenas, entries, rulings, seats, setup
from tournaments.storage import ended

HOUR = 3_600
UNHINDERED = {"seconds": 60}  # with no lock in its way the other gets past, however slow the machine
postgresql_only = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has only one lock.")


class Arena:
    def __init__(self):
        fields = {"name": "Arena", "stages": [{"format": "arena", "duration_seconds": HOUR}]}
        self.id = setup.create(fields=fields, by=None)
        self.players = accounts.create_players(usernames=[f"p{n}" for n in range(7)])
        entries.enter(tournament_id=self.id, players=self.players, by=None)
        setup.start(tournament_id=self.id, by=None)
        self.given = []

    def play(self, player):
        duel, _ = seats.play(tournament_id=self.id, player=player)
        self.given.append(duel.id)
        return duel.id

    def offer(self, player):
        duel = self.play(player)
        games.start(duel_id=duel, player=player)
        games.act(duel_id=duel, player=player, move=Move("leave"))
        self.given.clear()
        return duel

    @property
    def state(self):
        return selectors.state(self.id)


@pytest.fixture
def arena(committing_db, clock):
    return Arena()


def without_named_locks():
    return mock.patch.object(seats, "lock_name")


@pytest.mark.parametrize("offers", [0, 2])
def test_a_double_click_gets_one_duel(arena, offers):
    ada, *others = arena.players
    for _ in range(offers):
        arena.offer(others[0])
    assert race(*[partial(arena.play, ada)] * 3) == {"ok": 3}
    assert set(arena.given) == {ArenaSeat.objects.get(player=ada).duel_id}
    assert verify.verify().faults == []


def test_control_without_locks_a_double_click_goes_wrong(arena):
    with locks_off(), without_named_locks():
        outcomes = race(*[partial(arena.play, arena.players[0])] * 2)
    assert outcomes["collision"] or len(set(arena.given)) == 2


def test_one_of_many_gets_the_first_game_and_the_others_get_new_duels(arena):
    ada, *others = arena.players
    duel = arena.offer(ada)
    assert race(*[partial(arena.play, player) for player in others]) == {"ok": 6}
    assert (arena.given.count(duel), len(set(arena.given))) == (1, 6)
    work()
    assert (list(arena.state.assignments), verify.verify().faults) == ([duel], [])


def test_control_without_locks_they_collide_on_the_first_game(arena):
    ada, *others = arena.players
    arena.offer(ada)
    with locks_off(), without_named_locks():
        assert race(*[partial(arena.play, player) for player in others[:2]])["collision"]


def race_the_end(arena, clock, **options):
    """The arena ends just as a first game is being opened."""
    overtake(
        partial(arena.play, arena.players[0]), partial(wait, clock, HOUR), at=(seats, "_open"), **options
    )


def test_a_first_game_that_races_the_end_is_played_and_counts(arena, clock):
    race_the_end(arena, clock)
    assert arena.state.status == "running"
    ada, bob, *_ = arena.players
    duel = arena.offer(ada)
    assert arena.offer(bob) == duel
    work()
    assert (arena.state.status, list(arena.state.assignments)) == ("finished", [duel])
    assert verify.verify().faults == []


@postgresql_only
def test_control_without_the_arenas_lock_a_duel_opens_after_the_end(arena, clock):
    with without_named_locks():
        race_the_end(arena, clock, **UNHINDERED)
    assert (arena.state.status, ArenaSeat.objects.count()) == ("finished", 1)


def race_a_cancellation(arena, **options):
    """The status that the duel is left with."""
    cancel = partial(rulings.cancel, tournament_id=arena.id, by=None)
    overtake(partial(arena.play, arena.players[0]), cancel, at=(seats, "_offers"), **options)
    work()
    [duel] = arena.given
    return store.read(DUELS, duel).state.status


@pytest.mark.parametrize("seat", ["first", "second"])
def test_a_seat_that_races_a_cancellation_is_voided(arena, seat):
    if seat == "second":
        arena.offer(arena.players[1])
    assert race_a_cancellation(arena) == "cancelled"
    assert (ArenaSeat.objects.count(), selectors.row(arena.id).due_at) == (0, None)
    assert verify.verify().faults == []


@postgresql_only
def test_control_without_the_arenas_lock_a_duel_outlives_the_cancellation(arena):
    with without_named_locks():
        assert race_a_cancellation(arena, **UNHINDERED) == "open"


def test_a_first_game_that_is_answered_as_the_arena_is_cleared_counts(arena, clock):
    ada, bob, *_ = arena.players
    duel = arena.offer(ada)
    wait(clock, HOUR)
    # The worker has found no answer, and is about to ask whether any game still waits for one.
    overtake(partial(arenas.step, arena.id), partial(arena.play, bob), at=(arena_selectors, "unanswered"))
    work()
    assert (arena.state.status, list(arena.state.assignments)) == ("running", [duel])


def race_the_making_of_its_match(arena, who_is_held):
    """How its match was decided, when the duel ends just as that is made."""
    ada, bob, *_ = arena.players
    duel = arena.offer(ada)
    arena.play(bob)
    games.start(duel_id=duel, player=bob)
    make = partial(arenas.step, arena.id)
    end = partial(games.act, duel_id=duel, player=bob, move=Move("leave"))
    if who_is_held == "worker":
        overtake(make, end, at=(ended, "mark_those_over"), afterwards=True)
    else:
        overtake(end, make, at=(seeds, "forget"))
    work()
    [match] = arena.state.matches.values()
    return match.decided_by


@pytest.mark.parametrize("who_is_held", ["worker", "player"])
def test_a_duel_that_ends_while_its_match_is_made_is_recorded(arena, who_is_held):
    assert race_the_making_of_its_match(arena, who_is_held) == "play"
    assert verify.verify().faults == []


def test_control_without_a_look_at_the_duel_its_end_goes_unnoticed(arena):
    with mock.patch.object(ended, "mark_those_over"):
        assert race_the_making_of_its_match(arena, "player") is None
