import json

import pytest
from django.core.management import CommandError
from django.db import connection

from duels.models import Duel, Seat, Tally
from ledger import heads, store
from ledger.models import Event, Stream
from ledger.verify import verify
from tests.helpers import duelctl
from tests.ledger.tampering import (
    change,
    cover_up,
    cut,
    edit,
    first_of,
    lose_head,
    rehash,
    sql,
    unguarded,
    with_another_card,
)

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL refuses to store it")


def the_fault():
    [fault] = verify().faults
    return fault


def test_a_sound_ledger_passes(duel):
    report = duelctl("ledger", "verify", "--json")
    counts = {"streams": 1, "events": Event.objects.count(), "sealed": 0}
    assert report == {"ok": True, **counts, "faults": [], "unchecked": {}}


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
        (lambda: Stream.objects.update(version=999), "head does not match"),
        (lambda: Stream.objects.update(state="[" * 100_000), "state kept in the head"),
        (lambda: Stream.objects.update(sealed=True), "sealed flag"),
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


@pytest.mark.parametrize("spoiled", [{"sealed": False}, {"sealed": False, "state": "{}"}])
def test_unsealing_a_head_does_not_get_a_hidden_game_counted(ada, spoiled):
    ada.play(ada.open())
    Stream.objects.update(**spoiled)
    report = verify()
    assert (report.events, report.sealed, report.faults[0].version) == (0, 1, None)


def test_a_cut_tail_is_named_while_the_head_remembers_it(duel):
    cut(duel, keep=9)
    assert (the_fault().stream, the_fault().version) == (duel, 10)


def test_events_whose_head_is_gone_are_named(committing_db, duel):
    lose_head(duel)
    for model in (Duel, Seat, Tally):
        model.objects.all().delete()
    assert (the_fault().stream, the_fault().problem) == (duel, "The stream has events, but no head.")


def test_a_duel_copied_under_another_id_is_named(duel):
    head = Stream.objects.get(id=duel)
    head.id = "copy"
    head.save()
    store.insert_records([record._replace(stream="copy") for record in store.read_records(duel)])
    rehash("copy")
    assert str(the_fault()) == f"copy, event 1: The events are those of another stream, {duel!r}."


@pytest.mark.parametrize(
    "respell",
    [
        lambda data: data.replace(":", ": "),
        lambda data: json.dumps(dict(reversed(json.loads(data).items())), separators=(",", ":")),
        lambda data: data.replace("card", "c\\u0061rd"),
        lambda data: '{"card":"AS",' + data[1:],
        lambda data: data[:-1] + ',"weight":0.5}',
    ],
    ids=["spaces", "order", "escape", "repeat", "float"],
)
def test_data_that_is_not_canonical_is_named_though_it_means_the_same(duel, respell):
    card = first_of(duel, "card_dealt")
    change(card, respell(card.data))
    rehash(duel)
    assert (the_fault().version, "canonical" in the_fault().problem) == (card.version, True)


@pytest.mark.parametrize("at", ["soon", "2027-01-08T19:00:00", "0001-01-01T00:00:00+23:00"])
def test_a_time_that_the_ledger_would_not_write_is_named(duel, at):
    with unguarded():
        Event.objects.filter(version=4).update(at=at)
    rehash(duel)
    assert the_fault().version == 4


@pytest.mark.parametrize(
    ("type", "fields"),
    [
        ("seed_revealed", {"server_seed": "not hex"}),
        ("seed_revealed", {"server_seed": "00" * 32}),
        ("duel_opened", {"rules": {"start_seconds": 10**18}}),
        ("duel_opened", {"players": []}),
        ("game_started", {"clock": {"since": "2027-01-08T19:00:00", "until": "2027-01-08T19:15:00"}}),
        ("action_taken", {"bets": None}),
    ],
)
def test_a_forgery_that_trips_the_rules_is_a_fault_and_no_crash(duel, type, fields):
    edit(first_of(duel, type), **fields)
    assert the_fault().stream == duel


@on_sqlite
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE ledger_stream SET version = 'many'",
        "UPDATE ledger_event SET data = x'ff00' WHERE version = 3",
        "UPDATE ledger_event SET type = x'ff00' WHERE version = 3",
        "UPDATE duels_duel SET opened_at = '2027-13-45 00:00:00'",
    ],
)
def test_a_value_of_the_wrong_type_is_a_fault_and_no_crash(duel, statement):
    with unguarded():
        sql(statement)
    assert the_fault().stream == duel


def test_a_tournament_that_misrecords_a_duel_is_named(cup):
    record = first_of(cup.id, "duel_recorded")
    edit(record, scores=json.loads(record.data)["scores"][::-1])
    cover_up(cup.id)
    fault = the_fault()
    assert (fault.stream, fault.version) == (cup.id, record.version)
    assert "its own ledger gives" in fault.problem


def test_a_tournament_cannot_borrow_the_result_of_another_duel(cup, duel):
    record = first_of(cup.id, "duel_recorded")
    edit(record, duel=duel)
    cover_up(cup.id)
    borrowed, left_open = verify().faults
    assert "not played for" in borrowed.problem
    assert json.loads(record.data)["duel"] in left_open.problem


def test_a_forged_record_of_a_running_duel_does_not_get_its_first_score_quoted(cup):
    running = cup.duel_of("p2")
    score = cup["p2"].play(running)["score"]
    edit(first_of(cup.id, "duel_recorded"), duel=running)
    assert "has no result" in the_fault().problem
    assert str(score) not in the_fault().problem


@pytest.mark.parametrize("limit", ["STREAMS_PER_BATCH", "EVENTS_PER_BATCH"])
def test_small_batches_miss_nothing(cup, duel, monkeypatch, limit):
    whole = verify()
    monkeypatch.setattr(heads, limit, 2)
    assert verify() == whole
    assert whole.streams + whole.sealed == Stream.objects.count()
