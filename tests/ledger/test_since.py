"""`ledger verify --since` and `--save`."""

import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from duels.models import RatingStep, Seat, Tally
from duels.projections import DUELS
from duels.rules.events import DuelVoided, Note
from ledger import checkpoint, heads, store, verify
from ledger.models import Event, Stream
from ledger.rebuild import rebuild
from tests.duels.quick import beat
from tests.helpers import duelctl
from tests.ledger.tampering import (
    change,
    cover_up,
    cut,
    edit,
    first_of,
    lose_head,
    rehash,
    unguarded,
    with_another_card,
)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "monday.json"


def save(file):
    assert duelctl("ledger", "verify", "--save", file, "--json")["saved"]


def since(file, *more):
    return duelctl("ledger", "verify", "--since", file, *more, "--json")


def fails(file, saying, *more):
    with pytest.raises(CommandError, match=saying):
        since(file, *more)


def swap_a_card(duel):
    card = first_of(duel, "card_dealt")
    change(card, with_another_card(card))


def void(duel):
    duelctl("duel", "void", duel, "--reason", "Played by someone else")


def test_only_what_is_new_is_replayed_and_the_ledger_is_not_called_sound(duel, ada, bob, file):
    save(file)
    new = beat(ada, bob)
    report = since(file)
    assert (report["ok"], report["streams"], report["events"]) == (True, 1, len(store.read_records(new)))
    assert report["since"] == {"taken_at": checkpoint.read(file).taken_at, "verified": True, "skipped": 1}
    said = duelctl("ledger", "verify", "--since", file)
    assert ("Skipped 1 streams" in said, "sound" in said, "never" in said) == (True, False, False)


def test_more_old_streams_take_no_more_queries(duel, ada, bob, eve, file):
    def queries():
        save(file)
        with CaptureQueriesContext(connection) as captured:
            since(file)
        return len(captured)

    beat(ada, eve)
    before = queries()
    beat(bob, eve)
    assert queries() == before


def test_a_forgery_in_a_new_stream_is_named(duel, ada, bob, file):
    save(file)
    swap_a_card(new := beat(ada, bob))
    rehash(new)
    fails(file, f"{new}, event .*the seed and rules give")


def test_a_duel_that_was_sealed_then_is_audited_from_its_first_event(ada, bob, file):
    duel = ada.open(against=bob)
    ada.play(duel)
    save(file)
    assert checkpoint.read(file).streams == []
    assert since(file)["sealed"] == 1
    bob.leave(duel)
    swap_a_card(duel)
    rehash(duel)
    fails(file, f"{duel}, event .*the seed and rules give")


def test_a_stream_that_has_grown_is_replayed_from_its_first_event(duel, file):
    save(file)
    void(duel)
    assert since(file)["events"] == Event.objects.count()
    swap_a_card(duel)
    fails(file, f"{duel}, event .*The hash does not match")


@pytest.mark.parametrize(
    "spoil", [swap_a_card, lambda duel: Seat.objects.update(to_play=True)], ids=["event", "row"]
)
def test_a_change_behind_an_untouched_head_takes_a_full_run_to_find(duel, file, spoil):
    save(file)
    spoil(duel)
    assert since(file)["ok"]
    assert [fault.stream for fault in verify.verify().faults] == [duel]


def cut_and_move_the_last_hash(duel):
    cut(duel, keep=9)
    with unguarded():
        Event.objects.filter(version=9).update(hash=Stream.objects.get().hash)


def append_a_copy(duel):
    last = store.read_records(duel)[-1]
    store.insert_records([last._replace(version=last.version + 1, hash="0" * 64)])


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (lambda duel: cut(duel, keep=9), "event 10: The event is missing"),
        (lambda duel: cut(duel, keep=0), "has no events"),
        (cut_and_move_the_last_hash, "event 9: The hash does not match"),
        (append_a_copy, "The hash does not match"),
        (lambda duel: Stream.objects.update(hash="0"), "head does not match"),
        (lambda duel: Stream.objects.update(sealed=True), "sealed flag"),
        (lambda duel: Tally.objects.update(wins=7), "duels_tally has"),
    ],
)
def test_the_end_of_an_old_stream_and_the_totals_are_still_checked(duel, file, spoil, saying):
    save(file)
    spoil(duel)
    fails(file, saying)


def test_ratings_are_still_followed_from_the_first_duel(ada, bob, file):
    first = beat(ada, bob)
    save(file)
    second = beat(ada, bob)
    RatingStep.objects.filter(duel=first).delete()
    fails(file, f"{second}: It has step 2")


def test_a_cut_tail_is_named_even_with_head_and_projections_made_to_match(duel, file):
    void(duel)
    save(file)
    cut(duel, keep=first_of(duel, "duel_voided").version - 1)
    cover_up(duel)
    fails(file, f"{duel}, event .*The tail was cut")


def test_a_rewritten_history_is_named_though_it_has_grown_since(cup, file):
    save(file)
    edit(first_of(cup.id, "player_entered"), by=None)
    cup.play_out()
    fails(file, f"{cup.id}, event .*rewritten")


def test_a_lost_stream_is_named(duel, file):
    save(file)
    cut(duel, keep=0)
    Stream.objects.all().delete()
    rebuild()
    fails(file, f"{duel}, event .*the stream is lost")


def test_events_whose_head_is_gone_are_named(committing_db, duel, ada, bob, file):
    save(file)
    lose_head(new := beat(ada, bob))
    fails(file, f"{new}: The stream has events, but no head")


def test_small_batches_miss_nothing(duel, cup, file, monkeypatch):
    save(file)
    cup.play_out()
    whole = since(file)
    monkeypatch.setattr(heads, "STREAMS_PER_BATCH", 2)
    assert since(file) == whole
    assert whole["streams"] + whole["since"]["skipped"] == Stream.objects.count()


def test_each_run_can_replace_the_checkpoint_that_it_began_from(duel, ada, bob, file):
    save(file)
    beat(ada, bob)
    assert since(file, "--save", file)["streams"] == 1
    assert (since(file)["streams"], since(file)["since"]["verified"]) == (0, True)
    assert json.loads(file.read_text())["streams"] == duelctl("ledger", "checkpoint", "--json")["streams"]
    assert list(file.parent.iterdir()) == [file]


def test_a_fault_leaves_the_last_checkpoint_as_it_was(duel, ada, bob, file):
    save(file)
    before = file.read_text()
    swap_a_card(beat(ada, bob))
    fails(file, "The hash does not match", "--save", file)
    assert (file.read_text(), list(file.parent.iterdir())) == (before, [file])


def test_what_is_played_during_a_run_is_left_to_the_next(duel, ada, bob, file, monkeypatch):
    def play_meanwhile(lost=heads.lost):
        swap_a_card(beat(ada, bob))
        return lost()

    with monkeypatch.context() as patch:
        patch.setattr(heads, "lost", play_meanwhile)  # which is asked once the streams have been replayed
        save(file)
    fails(file, "The hash does not match")


def test_a_checkpoint_that_no_run_vouched_for_is_accepted_with_a_warning_that_is_handed_on(duel, file):
    file.write_text(duelctl("ledger", "checkpoint"))
    assert json.loads(file.read_text()).keys() == {"taken_at", "streams"}  # as release 0.1.0 wrote them
    assert "may never have been checked" in duelctl("ledger", "verify", "--since", file, "--save", file)
    assert since(file)["since"]["verified"] is False
    duelctl("ledger", "verify", "--checkpoint", file, "--save", file)
    assert since(file)["since"]["verified"] is True


@pytest.mark.parametrize(
    "content", [b"", b"{}", b"\x89PNG\xff", b'{"taken_at":"","streams":[],"verified":1}']
)
def test_a_file_that_is_no_checkpoint_gets_a_clear_error(db, file, content):
    file.write_bytes(content)
    fails(file, r"monday\.json is not a whole checkpoint")


def test_a_missing_file_gets_a_clear_error(db, file):
    fails(file, r"monday\.json: No such file")


@pytest.mark.parametrize(("name", "saying"), [("", "not a regular file"), ("no/such.json", "No such file")])
def test_a_place_that_cannot_be_saved_to_gets_a_clear_error(db, tmp_path, name, saying):
    with pytest.raises(CommandError, match=f"Cannot save a checkpoint as .*{name}: .*{saying}"):
        duelctl("ledger", "verify", "--save", tmp_path / name)


def test_a_tournament_is_audited_again_when_only_a_duel_of_its_has_changed(cup, file):
    played = json.loads(first_of(cup.id, "duel_recorded").data)["duel"]
    save(file)
    assert since(file)["since"]["skipped"] == 2  # its duel that is still sealed is no reason
    last = store.read_records(played)[-1]
    type, data = DUELS.codec.encode(DuelVoided(Note(by=None, reason="Backdated")))
    store.insert_records([last._replace(version=last.version + 1, type=type, data=data)])
    rehash(played)
    cover_up(played)
    printed = io.StringIO()  # the error names only the first fault, which may be the duel's own
    with pytest.raises(CommandError):
        call_command("ledger", "verify", "--since", str(file), "--json", stdout=printed)
    problems = {fault["stream"]: fault["problem"] for fault in json.loads(printed.getvalue())["faults"]}
    assert "still counts, but its own ledger voids it" in problems[cup.id]


def test_only_a_checkpoint_or_an_empty_file_is_saved_over(db, file):
    file.write_text('{"name": "Cup"}')
    with pytest.raises(CommandError, match="would replace a file of another kind"):
        save(file)
    assert file.read_text() == '{"name": "Cup"}'
    file.write_text("")
    save(file)
    file.write_text(file.read_text(), encoding="utf-16")
    save(file)
