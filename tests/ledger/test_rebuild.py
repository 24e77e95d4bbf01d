import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError
from django.db import connection
from django.db.models import F
from django.utils import timezone

from duels.models import Duel, Seat, Tally
from ledger import rebuild, store
from ledger.kinds import KINDS
from ledger.models import Stream
from ledger.verify import verify
from tests.api import Api
from tests.helpers import duelctl
from tests.ledger.tampering import change, cut, edit, first_of, lose_head, sql, with_another_card
from tests.races.racing import race
from tests.tournaments.evening import Evening
from tournaments.models import Entry, OpenDuel, Place, Tournament

PROJECTIONS = [Tally, *(projection.model for kind in KINDS.values() for projection in kind.projections)]
SPOILERS = {
    "duels": lambda: Duel.objects.update(status="open", due_at=timezone.now(), tournament="other"),
    "seats": lambda: Seat.objects.update(outcome="win", mu_change=5, player_id=F("player_id") + 1_000),
    "tallies": lambda: Tally.objects.update(wins=9, mu_change=0),
    "tournaments": lambda: Tournament.objects.update(name="Mine", status="finished", definition=""),
    "entries": lambda: Entry.objects.update(absent=True),
    "places": lambda: Place.objects.update(rank=9),
    "open duels": lambda: OpenDuel.objects.update(tournament_id="other"),
    "strays": lambda: Duel.objects.create(id="stray", status="open", opened_at=timezone.now()),
    "states": lambda: Stream.objects.update(state="{}"),
    "hashes": lambda: Stream.objects.update(hash=""),
    "versions": lambda: Stream.objects.update(version=F("version") + 3),
    "flags": lambda: Stream.objects.update(sealed=~F("sealed")),
    "kinds": lambda: Stream.objects.update(kind="duel"),
}


def tables():
    return {model: sorted(model.objects.values_list()) for model in [Stream, *PROJECTIONS]}


def wipe(*models):
    for model in models:
        sql(f"DELETE FROM {model._meta.db_table}")


@pytest.fixture
def before(duel, cup, ada, olga):
    """A site with a row in every table, a hidden game and a voided duel."""
    ada.play(ada.open())
    Evening(olga, [Api.of("first"), Api.of("second")]).play_out()
    arena = Evening(olga, [Api.of("third")], {"format": "arena", "duration_seconds": 3_600})
    arena["third"].leave(arena["third"].post(f"{arena.path}/play")["id"])
    duelctl("duel", "void", duel, "--reason", "Played by someone else")
    assert all(tables().values())
    return tables()


def test_a_sound_site_needs_no_repair(before):
    result = duelctl("ledger", "rebuild", "--json")
    assert result == {"ok": True, "streams": len(before[Stream]), "repaired": 0, "faults": []}
    assert tables() == before


def test_wiped_projections_come_back_exactly(before):
    for models in [*([model] for model in PROJECTIONS), PROJECTIONS]:
        wipe(*models)
        duelctl("ledger", "rebuild")
        assert tables() == before, models


def test_spoiled_projections_and_heads_come_back_exactly(before):
    for name, spoil in SPOILERS.items():
        spoil()
        assert verify().faults, name
        duelctl("ledger", "rebuild")
        assert tables() == before, name


def test_lost_heads_come_back_exactly(committing_db, before):
    for stream, *_ in before[Stream]:
        lose_head(stream)
    duelctl("ledger", "rebuild")
    assert tables() == before


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL refuses to store it")
def test_rows_that_cannot_be_read_come_back_too(before):
    sql("UPDATE duels_duel SET opened_at = '2027-13-45 00:00:00'")
    sql("UPDATE ledger_stream SET version = 'many'")
    duelctl("ledger", "rebuild")
    assert tables() == before


def test_faulty_events_are_named_and_fail_the_command_while_the_rest_is_mended(duel, cup):
    entries, card = tables()[Entry], first_of(duel, "card_dealt")
    change(card, with_another_card(card))
    wipe(Entry, Duel)
    with pytest.raises(CommandError, match=f"{duel}, event {card.version}"):
        duelctl("ledger", "rebuild")
    assert tables()[Entry] == entries
    assert not Duel.objects.filter(id=duel).exists()


def test_it_does_not_cover_up_a_cut_tail(duel):
    cut(duel, keep=9)
    spoiled = tables()
    assert [(fault.stream, fault.version) for fault in rebuild.rebuild().faults] == [(duel, 10)]
    assert tables() == spoiled


def test_a_faulty_sealed_stream_is_named_but_not_quoted(ada):
    duel = ada.open()
    ada.play(duel)
    change(store.read_records(duel)[-3], "{}")
    assert [(fault.stream, fault.version) for fault in rebuild.rebuild().faults] == [(duel, None)]


def test_a_forged_value_that_fits_no_column_is_a_fault_and_no_crash(ada):
    duel = ada.open()
    edit(first_of(duel, "duel_opened"), players=[2**63])
    assert [fault.stream for fault in rebuild.rebuild().faults] == [duel]


def test_an_action_that_races_the_repair_of_its_duel_is_not_lost(committing_db, ada, bob):
    duel = ada.open(against=bob)
    wipe(Seat)
    # Both write projections, and the repair has read the events by then.
    hold = (type(KINDS["duel"].projections[0]), "write")
    assert race(rebuild.rebuild, lambda: ada.start(duel), hold=hold) == {"ok": 2}
    assert verify().faults == []


def test_it_restores_everything_while_play_goes_on(committing_db, cup):
    pairs = [(Api.of(f"first{n}"), Api.of(f"second{n}")) for n in range(2)]
    duels = [[first.open(against=second) for _ in range(4)] for first, second in pairs]
    wipe(*PROJECTIONS)
    begun = threading.Barrier(len(pairs) + 1)

    def play(pair, duels):
        try:
            begun.wait()
            for duel in duels:
                pair[0].play(duel)
                pair[1].leave(duel)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(pairs)) as threads:
        playing = [threads.submit(play, *table) for table in zip(pairs, duels, strict=True)]
        begun.wait()
        assert rebuild.rebuild().faults == []
        while not all(table.done() for table in playing):
            assert verify().faults == []
    assert [table.result() for table in playing] == [None, None]
    assert verify().faults == []
    assert [first.get("/me")["wins"] for first, _ in pairs] == [4, 4]
    assert cup.play_out()["champion"] == "p1"
