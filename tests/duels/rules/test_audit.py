from datetime import timedelta
from random import Random

import pytest
from msgspec.structs import replace

from duels.rules import events as e
from duels.rules import referee
from duels.rules.audit import audit
from tests.duels.rules.table import ADA, BOB, Table


@pytest.fixture
def table():
    table = Table((ADA, BOB))
    table.play(ADA, Random(1))
    table.play(BOB, Random(2))
    return table


def index_of(table, kind):
    return next(index for index, event in enumerate(table.events) if isinstance(event, kind))


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (e.CardDealt, {"card": "KS"}),
        (e.BetPlaced, {"amount": 1}),
        (e.PlaySettled, {"returned": 99_999}),
        (e.GameEnded, {"score": 99_999}),
        (e.DuelFinished, {"winner": 99}),
        (e.SeedRevealed, {"server_seed": "11" * 32}),
    ],
)
def test_a_changed_event_is_named(table, kind, change):
    index = index_of(table, kind)
    table.events[index] = replace(table.events[index], **change)
    assert audit(table.events, table.times)[0] == index + 1


def test_an_action_after_the_deadline_is_named(table):
    index = index_of(table, e.ActionTaken)
    table.times[index] += timedelta(minutes=15)
    assert audit(table.events, table.times) == (index + 1, "The rules refuse this: it came after a deadline.")


def test_a_ledger_without_its_end_proves_nothing(table):
    assert "not revealed" in audit(table.events[:-1], table.times[:-1])[1]


def test_a_duel_is_audited_by_the_version_of_the_rules_that_it_recorded(monkeypatch):
    def played():
        table = Table((ADA, BOB))
        table.start_and_leave(ADA)
        table.start_and_leave(BOB)
        return table

    old = played()
    with monkeypatch.context() as later:
        later.setattr(referee, "RULES_VERSION", 2)
        new = played()
        assert (old.duel.rules_version, new.duel.rules_version) == (1, 2)
        assert [audit(table.events, table.times) for table in (old, new)] == [None, None]
    assert "version 2 of the rules is not known" in audit(new.events, new.times)[1]
