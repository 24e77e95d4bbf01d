import json

import pytest
from django.core.management import CommandError

from ledger import heads
from ledger.models import Event, Stream
from tests.helpers import duelctl
from tests.ledger.tampering import change, first_of


def exported():
    return [json.loads(line) for line in duelctl("ledger", "export").splitlines()]


def test_it_prints_the_events_that_the_api_gives_and_none_that_are_sealed(duel, ada):
    ada.play(ada.open())
    assert exported() == duelctl("ledger", "export", "--json") == ada.get(f"/duels/{duel}/ledger")["events"]


def test_an_empty_site_exports_nothing(db):
    assert (exported(), duelctl("ledger", "export", "--json")) == ([], [])


def test_streams_longer_than_a_batch_come_out_whole_and_in_order(cup, monkeypatch):
    monkeypatch.setattr(heads, "EVENTS_PER_BATCH", 7)
    monkeypatch.setattr(heads, "STREAMS_PER_BATCH", 2)
    expected = Event.objects.filter(stream__sealed=False).order_by("stream_id", "version")
    assert [event["hash"] for event in exported()] == [event.hash for event in expected]


@pytest.mark.parametrize("spoiled", [{}, {"state": "{}"}])
def test_a_flipped_flag_neither_shows_a_hidden_game_nor_hides_a_finished_duel(duel, ada, spoiled):
    ada.play(ada.open())
    Stream.objects.update(sealed=False, **spoiled)
    Stream.objects.filter(id=duel).update(sealed=True)
    assert {event["stream"] for event in exported()} == {duel}
    assert [mark["stream"] for mark in duelctl("ledger", "checkpoint", "--json")["streams"]] == [duel]


def test_it_stops_at_an_event_that_is_not_json(duel):
    card = first_of(duel, "card_dealt")
    change(card, "[")
    with pytest.raises(CommandError, match=f"{duel}, event {card.version}"):
        exported()
