"""The real services, driven through crashes, retries, stopped workers and jumping clocks."""

import os

import pytest
from django.db import connection
from msgspec.structs import replace

from duels import visibility
from duels.rules import referee
from duels.services import games, outages
from ledger import store
from tests.simulation import announcements, operators
from tests.simulation.simulation import Failure, simulate

pytestmark = pytest.mark.usefixtures("committing_db")


def seeds():
    first, _, last = os.environ.get("SIMULATION_SEEDS", "0-1").partition("-")
    return range(int(first), int(last or first) + 1)


def caught(saying):
    """No one run is sure to meet a bug, so it is given several."""
    with pytest.raises(Failure, match=rf"(?s)({saying}).*SIMULATION_SEEDS=\d+"):
        list(map(simulate, range(10)))


@pytest.mark.parametrize("seed", seeds())
def test_everything_finishes_soundly_after_any_faults(seed):
    world = simulate(seed)
    assert world.acknowledged
    assert world.counts["Crash"] + world.counts["LostAnswer"]


@pytest.mark.slow
def test_a_seed_fixes_the_whole_ledger():
    first, again = (simulate(1, steps=40).history.hashes for _ in range(2))
    assert first == again
    assert first.keys().isdisjoint(simulate(2, steps=0).history.hashes)


def test_it_catches_a_retry_that_acts_twice(monkeypatch):
    act = referee._Referee.act
    monkeypatch.setattr(referee._Referee, "act", lambda self, command: act(self, replace(command, step=None)))
    caught("an action that nobody sent|in the ledger 0 times")


@pytest.mark.slow
def test_it_catches_an_action_that_checks_no_deadline(monkeypatch):
    act = games.act

    def act_without_looking(**arguments):
        with monkeypatch.context() as patch:
            patch.setattr(referee, "is_overdue", lambda duel, now: False)
            return act(**arguments)

    monkeypatch.setattr(games, "act", act_without_looking)
    caught("an action was accepted too late|it came after a deadline")


def test_it_catches_an_append_outside_the_transaction(monkeypatch):
    append = store.Head.append

    def append_and_commit(head, events, at):
        append(head, events, at)
        if head.kind.name == "duel" and not head.state.tournament:
            connection.connection.commit()

    monkeypatch.setattr(store.Head, "append", append_and_commit)
    caught("a crash left half a transaction")


def test_it_catches_a_first_game_that_shows(monkeypatch):
    monkeypatch.setattr(visibility, "may_see_game", lambda duel, player, viewer: True)
    caught("the first game of .* shows")


@pytest.mark.slow
def test_it_catches_time_that_is_not_given_back(monkeypatch):
    monkeypatch.setattr(referee._Referee, "give_back", lambda self, command: None)
    caught("did not have their full time")


@pytest.mark.slow
def test_it_catches_an_outage_that_is_not_excused(monkeypatch):
    monkeypatch.setitem(operators.WEIGHTS, operators.declare_outage, 10)
    monkeypatch.setattr(outages, "overlap", lambda clocks: False)
    caught("a clock ran out across an outage")


@pytest.mark.slow
def test_every_change_that_a_live_stream_shows_is_announced(monkeypatch):
    announced = announcements.require_them(monkeypatch)
    simulate(seeds()[0])
    assert len(announced) > 100


@pytest.mark.slow
def test_it_catches_a_change_that_is_not_announced(monkeypatch):
    announcements.require_them(monkeypatch)
    monkeypatch.setattr("ledger.projections.announce", lambda topics: None)
    caught("nobody announced")
