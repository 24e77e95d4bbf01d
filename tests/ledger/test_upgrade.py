"""Streams that an earlier release stored are rebuilt when the database is migrated."""

import pytest

from duels import selectors
from duels.models import Seat, Tally
from ledger import rebuild, upgrade
from ledger.models import Stream
from ledger.verify import verify
from tests.ledger.tampering import cut


def as_of_an_older_release():
    Stream.objects.update(kind_version=0, state="{}")
    Seat.objects.update(outcome=None)
    Tally.objects.update(wins=0)


def test_new_streams_need_no_upgrade(duel, cup):
    assert not upgrade.outdated().exists()


def test_heads_projections_and_totals_are_made_again_from_the_events(duel, cup):
    as_of_an_older_release()
    upgrade.upgrade()
    assert (verify().faults, upgrade.outdated().count()) == ([], 0)


def test_an_upgrade_that_is_killed_carries_on(duel, cup, monkeypatch):
    as_of_an_older_release()
    monkeypatch.setattr(upgrade, "STREAMS_PER_TRANSACTION", 1)
    restore, left = rebuild.restore, iter(range(2))
    with monkeypatch.context() as patch:
        patch.setattr(rebuild, "restore", lambda *args, **options: (next(left), restore(*args, **options)))
        with pytest.raises(StopIteration):
            upgrade.upgrade()
    assert 0 < upgrade.outdated().count() < Stream.objects.count()
    upgrade.upgrade()
    assert verify().faults == []


def test_a_damaged_stream_is_left_for_verify_to_report_and_holds_up_no_other(duel, ada):
    sound = ada.open()
    cut(duel, 5)
    Stream.objects.update(kind_version=0)
    Stream.objects.filter(id=sound).update(state="{}")
    upgrade.upgrade()
    assert selectors.state(sound).status == "open"
    assert [fault.stream for fault in verify().faults] == [duel]
