import pytest
from django.core.management import CommandError

from duels.models import Duel, Seat, Tally
from ledger import store
from ledger.models import Event, Stream
from ledger.verify import verify
from tests.helpers import duelctl
from tests.ledger.tampering import change, first_of, rehash, unguarded, with_another_card


@pytest.fixture
def duel(ada, bob):
    duel = ada.open(against=bob)
    ada.play(duel)
    bob.leave(duel)
    return duel


def the_fault():
    [fault] = verify().faults
    return fault


def test_a_sound_ledger_passes(duel):
    report = duelctl("ledger", "verify", "--json")
    assert report == {"ok": True, "streams": 1, "events": Event.objects.count(), "sealed": 0, "faults": []}


def test_a_changed_card_is_named_and_fails_the_command(duel):
    card = first_of(duel, "card_dealt")
    change(card, with_another_card(card))
    with pytest.raises(CommandError, match=f"{duel}, event {card.version}: The hash does not match"):
        duelctl("ledger", "verify")


def test_a_rewritten_chain_fails_because_its_cards_do_not_follow_from_the_seed(duel):
    card = first_of(duel, "card_dealt")
    change(card, with_another_card(card))
    rehash(duel)
    fault = the_fault()
    assert (fault.stream, fault.version) == (duel, card.version)
    assert "the seed and rules give" in fault.problem


@pytest.mark.parametrize("data", ["{}", "[", '{"player":1,"hand":1,"lane":6,"card":"AS"}'])
def test_an_event_rewritten_into_nonsense_is_named(duel, data):
    card = first_of(duel, "card_dealt")
    change(card, data)
    rehash(duel)
    assert the_fault().version == card.version


def test_a_missing_event_is_named(duel):
    with unguarded():
        Event.objects.filter(version=5).delete()
    assert (the_fault().version, the_fault().problem) == (5, "The event is missing.")


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda: Duel.objects.update(status="cancelled"), "duels_duel has status = cancelled"),
        (lambda: Duel.objects.all().delete(), "duels_duel lacks the row"),
        (lambda: Seat.objects.update(to_play=True), "duels_seat has to_play = True"),
        (lambda: Tally.objects.filter(wins=1).update(wins=7), "duels_tally has"),
        (lambda: Stream.objects.update(state="{}"), "state kept in the head"),
        (lambda: Stream.objects.update(hash="0"), "head does not match"),
    ],
)
def test_a_wrong_projection_is_named(duel, spoil, named):
    spoil()
    assert named in the_fault().problem


def test_a_sealed_stream_is_checked_but_neither_counted_nor_quoted(ada):
    duel = ada.open()
    ada.play(duel)
    report = verify()
    assert (report.streams, report.events, report.sealed, report.faults) == (0, 0, 1, [])
    change(store.read_records(duel)[-3], "{}")
    assert (the_fault().version, "sealed" in the_fault().problem) == (None, True)
