import json

import pytest
from django.core.management import CommandError

from ledger import checkpoint, store
from ledger.models import Stream
from ledger.rebuild import rebuild
from ledger.verify import verify
from tests.helpers import duelctl
from tests.ledger.tampering import cover_up, cut, edit, first_of


@pytest.fixture
def file(tmp_path):
    return tmp_path / "monday.json"


def take(file):
    file.write_text(duelctl("ledger", "checkpoint"))


def only_the_checkpoint_finds(file, saying):
    assert verify().faults == []
    with pytest.raises(CommandError, match=saying):
        duelctl("ledger", "verify", "--checkpoint", file)


def test_it_lists_each_stream_that_is_not_sealed_with_or_without_json(duel, ada):
    ada.play(ada.open())
    last = store.read_records(duel)[-1]
    expected = [{"stream": duel, "version": last.version, "hash": last.hash}]
    assert json.loads(duelctl("ledger", "checkpoint"))["streams"] == expected
    assert duelctl("ledger", "checkpoint", "--json")["streams"] == expected


def test_an_empty_site_has_one_too(db, file):
    take(file)
    assert "checkpoint of 0 streams" in duelctl("ledger", "verify", "--checkpoint", file)


def test_streams_that_have_only_grown_pass(duel, cup, file):
    take(file)
    cup.play_out()
    duelctl("duel", "void", duel, "--reason", "Played by someone else")
    assert duelctl("ledger", "verify", "--checkpoint", file, "--json")["ok"]


def test_a_cut_tail_is_named_even_with_head_and_projections_made_to_match(duel, file):
    duelctl("duel", "void", duel, "--reason", "Played by someone else")
    take(file)
    void = first_of(duel, "duel_voided").version
    cut(duel, keep=void - 1)
    cover_up(duel)
    only_the_checkpoint_finds(file, f"{duel}, event {void}: The tail was cut")


def test_a_duel_cut_back_to_before_its_end_is_named(duel, file):
    take(file)
    cut(duel, keep=2)
    cover_up(duel)
    only_the_checkpoint_finds(file, f"{duel}, event .*sealed again")


def test_a_rewritten_history_is_named(cup, file):
    take(file)
    edit(first_of(cup.id, "player_entered"), by=None)
    cup.play_out()
    only_the_checkpoint_finds(file, f"{cup.id}, event .*rewritten")


def test_a_lost_stream_is_named(duel, file):
    take(file)
    cut(duel, keep=0)
    Stream.objects.all().delete()
    rebuild()
    only_the_checkpoint_finds(file, f"{duel}, event .*the stream is lost")


def test_a_made_up_checkpoint_cannot_measure_a_hidden_game(ada):
    duel = ada.open()
    ada.play(duel)
    early, late = checkpoint.check([checkpoint.Mark(duel, version, "0" * 64) for version in (5, 5_000)])
    assert (early.version, late.version, early.problem) == (5, 5_000, late.problem)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_it_is_read_as_windows_would_save_it(duel, file, encoding):
    file.write_text(duelctl("ledger", "checkpoint"), encoding=encoding, newline="\r\n")
    assert [mark.stream for mark in checkpoint.read(file).streams] == [duel]


def test_one_cut_short_anywhere_is_refused(duel, cup, file):
    whole = duelctl("ledger", "checkpoint").rstrip()
    for length in range(len(whole)):
        file.write_text(whole[:length])
        with pytest.raises(checkpoint.BadCheckpoint):
            checkpoint.read(file)


def with_mark(**fields):
    mark = {"stream": "abc", "version": 1, "hash": "0" * 64} | fields
    return json.dumps({"taken_at": "", "streams": [mark]}).encode()


@pytest.mark.parametrize(
    "content",
    [b"{}", b"[]", b"\x89PNG\xff", with_mark(stream="a\0"), with_mark(version=2**70), with_mark(hash="")],
)
def test_a_file_that_is_no_checkpoint_gets_a_clear_error(db, file, content):
    file.write_bytes(content)
    with pytest.raises(CommandError, match=r"monday\.json is not a whole checkpoint"):
        duelctl("ledger", "verify", "--checkpoint", file)


def test_a_missing_or_oversized_file_gets_a_clear_error(db, file, monkeypatch):
    with pytest.raises(CommandError, match="No such file"):
        duelctl("ledger", "verify", "--checkpoint", file)
    take(file)
    monkeypatch.setattr(checkpoint, "MAX_BYTES", 10)
    with pytest.raises(CommandError, match="over the limit"):
        duelctl("ledger", "verify", "--checkpoint", file)
