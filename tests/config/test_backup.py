import gzip
import hashlib
import json
import stat
from datetime import datetime, timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection
from django.utils import timezone

from config.backups import lines, saving
from duels.logbook.models import LogEntry
from duels.models import Gap, Heartbeat, Outage, Pulse, Tally
from duels.players import accounts, bots
from duels.players.models import Notice, Player
from ledger import guards
from ledger.kinds import KINDS
from ledger.models import Event, Stream
from ledger.verify import verify
from tests.api import Api
from tests.compatibility.history import History
from tests.duels.quick import beat
from tests.helpers import duelctl
from tests.server import PASSWORD
from tests.tournaments.evening import Evening, freeze, wait, work
from tests.tournaments.test_arenas import Arena
from tournaments.messages import sending
from tournaments.services import schedules

REBUILT = {"ledger.Stream", "ledger.Backlog", "duels.Tally"}  # and every registered projection
LEFT_OUT = {
    "admin.LogEntry": "Unused: operators have a log of their own.",
    "auth.Group": "Unused: staff can use the whole admin.",
    "auth.Permission": "Made by migrating.",
    "contenttypes.ContentType": "Made by migrating.",
    "duels.Gap": "A restore voids the duels that one could be owed to.",
    "duels.Heartbeat": "A restore starts it afresh.",
    "duels.Pulse": "A restore starts it afresh.",
    "players.Counter": "Losing a rate limit's count only forgives.",
    "players.KeptAnswer": "What it answers may be lost in the restore.",
    "players.Notice": "A restored site sends nothing old.",
    "sessions.Session": "People sign in again.",
    **dict.fromkeys(
        ("suspicions.Bookmark", "suspicions.Observation", "suspicions.Suspicion"),
        "The duels are examined again.",
    ),
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.jsonl.gz"


@pytest.fixture
def saved(clock, ada, bob, file):
    """The backup of a small site, which is then emptied."""
    duel = ada.open(against=bob)
    ada.play(duel)
    bob.leave(duel)
    ada.start(ada.open(against=bob))
    schedules.add(
        fields={"name": "Daily", "cron": "0 9 * * *", "tournament": {"stages": [{"format": "swiss"}]}}
    )
    duelctl("backup", file)
    empty_the_site()
    return file


def our_models():
    return [model for model in apps.get_models() if model._meta.label not in LEFT_OUT]


def empty_the_site():
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending
    guards.remove(connection)
    with connection.cursor() as cursor:
        for model in [*our_models(), Gap, Heartbeat, Notice, Pulse]:
            cursor.execute(f"DELETE FROM {model._meta.db_table}")
    connection.check_constraints()
    guards.install(connection)


def everything():
    return {model._meta.label: list(model.objects.order_by("pk").values()) for model in our_models()}


def forge(file, change):
    """With a checksum to match, so that only the checks of the content can object."""
    content = [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()[:-1]]
    body = b"".join(json.dumps(line).encode() + b"\n" for line in change(content))
    end = json.dumps({"is": "end", "sha256": hashlib.sha256(body).hexdigest()})
    file.write_bytes(gzip.compress(body + end.encode() + b"\n"))


def setting(where, **fields):
    return lambda content: [line | fields if where.items() <= line.items() else line for line in content]


def without(where):
    return lambda content: [line for line in content if not where.items() <= line.items()]


def unpacked(change):
    return lambda packed: gzip.compress(change(gzip.decompress(packed)))


def assert_refused(file, saying):
    before = everything()
    with pytest.raises(CommandError, match=f"Nothing was restored.*{saying}"):
        duelctl("restore", file)
    assert everything() == before


def test_every_model_is_backed_up_or_rebuilt_or_left_out_on_purpose():
    backed_up = {model._meta.label for model in (*lines.TABLES.values(), Event)}
    projected = {p.model._meta.label for kind in KINDS.values() for p in kind.projections}
    assert {model._meta.label for model in our_models()} == backed_up | projected | REBUILT


def test_a_duel_that_was_rated_from_a_spoiled_tally_does_not_bar_a_restore(ada, bob, file):
    beat(ada, bob)
    Tally.objects.update(mu_change=0)
    spoiled = beat(ada, bob)
    duelctl("backup", file)
    empty_the_site()
    duelctl("restore", file)
    assert {fault.stream for fault in verify().faults} == {spoiled}


def test_every_column_of_an_ordinary_table_is_backed_up():
    for line, model in lines.TABLES.items():
        assert set(line.__struct_fields__) == {field.attname for field in model._meta.concrete_fields}


def test_a_site_at_rest_comes_back_row_for_row(db, clock, file, settings, monkeypatch):
    settings.RATE_LIMITS = False
    monkeypatch.setattr(saving, "ROWS_PER_QUERY", 1)
    history = History(clock)
    site = history.play()
    duelctl("tournament", "cancel", site["tournament"])
    duelctl("duel", "void", site["duel"], "--reason", "To end it.")
    clock.shift(86_400)
    work()  # for a second slot
    sending.skip_the_past()  # as the restore will
    before = everything()
    duelctl("backup", file)
    empty_the_site()
    assert duelctl("restore", file, "--json")["voided"] == []
    restore = LogEntry.objects.latest("id")
    assert restore.title == "Restore a backup"
    restore.delete()
    after = everything()
    assert after["ledger.Restore"].pop()["restored_at"] == timezone.now()
    assert after == before


def test_tokens_and_passwords_still_work_and_new_accounts_get_new_ids(ada, anyone, file):
    accounts.reset_password(player=ada.player, password=PASSWORD)
    duelctl("backup", file)
    empty_the_site()
    duelctl("restore", file)
    assert ada.get("/me")["username"] == "ada"
    anyone.post("/tokens", {"username": "ada", "password": PASSWORD})
    assert Api.of("new").player.pk > ada.player.pk


@pytest.mark.parametrize("seconds_before", [0, 3_600], ids=["running", "long stopped"])
def test_duels_in_flight_are_voided_and_played_afresh_however_late(clock, olga, file, seconds_before):
    cup = Evening(olga, 4)
    old = sorted(cup.duel_of(name) for name in ("p1", "p2"))
    cup["p1"].start(cup.duel_of("p1"))
    last_swept = timezone.now()
    clock.shift(seconds_before)
    duelctl("backup", file)
    empty_the_site()
    clock.shift(7 * 86_400)
    assert duelctl("restore", file, "--json")["voided"] == old
    freeze(clock, 3_600)  # before anyone starts the server
    assert [cup.duel(duel)["status"] for duel in old] == ["cancelled"] * 2
    assert len({match["duels"][-1] for match in cup.playing} - set(old)) == 2
    first, second = Outage.objects.order_by("since")
    assert (first.since, first.until, second.until) == (last_swept, second.since, timezone.now())
    assert cup.play_out()["champion"] == "p1"
    assert verify().faults == []


def restored_after(clock, file, seconds):
    duelctl("backup", file)
    empty_the_site()
    clock.shift(seconds)
    voided = duelctl("restore", file, "--json")["voided"]
    work()
    return voided


def test_an_entry_code_still_works_and_is_not_in_the_file(clock, olga, ada, file):
    cup = Evening(olga, 0, start=False, entry_code="green felt")
    restored_after(clock, file, 60)
    assert b"green felt" not in gzip.decompress(file.read_bytes())
    ada.post(f"{cup.path}/enter", {"entry_code": "red felt"}, expect="forbidden")
    ada.post(f"{cup.path}/enter", {"entry_code": "green felt"})


@pytest.mark.parametrize("seconds", [60, 86_400], ids=["before its end", "after its end"])
def test_an_arena_keeps_its_results_and_the_time_it_had_left(clock, olga, file, seconds):
    cup = Arena(olga, 4, {"format": "arena", "duration_seconds": 3_600})
    cup.offer("p1")
    cup.answer("p2")
    in_flight = [cup.offer("p1") for _ in range(3)]
    cup.play("p3")
    work()
    cup.play("p4")  # which has no match yet
    cup["p2"].leave(cup.play("p2")["id"])  # nor has this, though it is over
    in_flight.append(cup.offer("p1"))
    assert len(set(restored_after(clock, file, seconds)) & set(in_flight)) == 3
    assert cup.points() == {"p2": 1.5, "p1": 0.5, "p3": 0, "p4": 0}
    cup.offer("p3")
    cup.answer("p2")
    wait(clock, 3_600)
    assert (cup.get()["champion"], cup.points()["p2"], verify().faults) == ("p2", 2.5, [])


@pytest.mark.parametrize(("days", "days_left"), [(1, 6), (8, 7)])
def test_a_league_keeps_its_results_and_its_dates_unless_they_have_passed(clock, olga, file, days, days_left):
    cup = Evening(olga, 2, {"format": "round_robin", "round_seconds": 7 * 86_400, "duels": 3})
    played, *others = cup.match_of("p1")["duels"]
    cup["p1"].play(played)
    cup["p2"].leave(played)
    assert restored_after(clock, file, days * 86_400) == sorted(others)
    match = cup.match_of("p1")
    assert (len(match["scores"]), len(match["duels"])) == (1, 5)
    assert datetime.fromisoformat(match["closes_at"]) == timezone.now() + timedelta(days=days_left)
    assert (cup.play_out()["champion"], verify().faults) == ("p1", [])


def test_a_check_in_that_fell_between_backup_and_restore_drops_nobody(clock, olga, file):
    starts_at = (timezone.now() + timedelta(hours=1)).isoformat()
    cup = Evening(olga, 4, start=False, starts_at=starts_at, check_in_minutes=10)
    duelctl("backup", file)
    empty_the_site()
    clock.shift(86_400)
    duelctl("restore", file)
    work()
    assert cup.get()["status"] == "open"


def test_a_site_that_has_only_run_counts_as_empty(saved, clock):
    bots.house()
    work()
    clock.shift(3_600)
    work()
    duelctl("restore", saved)
    assert sorted(Player.objects.values_list("username", flat=True)) == ["ada", "bob"]


def test_a_site_with_an_account_is_not_empty(saved):
    Api.of("someone")
    assert_refused(saved, "not empty")


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (lambda packed: b"", "not a backup"),
        (lambda packed: b"SQLite format 3\0", "not a backup"),
        (lambda packed: gzip.compress(b'{"some": "log"}\n'), "not a backup"),
        (lambda packed: packed[: len(packed) // 2], "cut short"),
        (lambda packed: packed[:-1], "cut short"),
        (lambda packed: packed[:-8] + bytes(8), "damaged"),
        (unpacked(lambda text: text[: text.rindex(b'{"is":"end"')]), "cut short"),
        (unpacked(lambda text: text[:-20]), "cut short"),
        (unpacked(lambda text: text.replace(b'"is_staff":false', b'"is_staff":true')), "was changed"),
        (unpacked(lambda text: text + text), "was changed"),
    ],
)
def test_a_spoiled_file_is_refused(saved, spoil, saying):
    saved.write_bytes(spoil(saved.read_bytes()))
    assert_refused(saved, saying)


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        (setting({"format": lines.FORMAT}, version=lines.VERSION + 1, release="9.0"), "newer release '9.0'"),
        (setting({"is": "player"}, id="one"), "damaged at line 2"),
        (setting({"is": "player"}, id=2**70), "database refuses"),
        (setting({"is": "player"}, name_key="same"), "database refuses"),
        (setting({"is": "token"}, player_id=10**9), "database refuses"),
        (setting({"is": "schedule"}, definition="{}"), "schedule .* cannot be read"),
        (setting({"type": "card_dealt"}, data="{}"), "hash does not match"),
        (setting({"is": "seed"}, secret="0" * 64), "does not match the commitment"),
        (without({"is": "seed"}), "lacks the seed"),
        (without({"is": "event", "version": 2}), "event is missing"),
        (lambda content: without({"is": "player"})(without({"is": "token"})(content)), "has no account"),
    ],
)
def test_a_whole_file_with_unsound_content_is_refused(saved, change, saying):
    forge(saved, change)
    assert_refused(saved, saying)


def test_a_backup_is_private_even_where_it_replaces_a_public_file(ada, file):
    file.touch(0o644)
    duelctl("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(file.parent.iterdir()) == [file]


def test_a_backup_that_fails_leaves_the_last_one_as_it_was(ada, file):
    duel = ada.open()
    duelctl("backup", file)
    last = file.read_bytes()
    Stream.objects.filter(id=duel).update(version=99, hash="0" * 64)
    with pytest.raises(CommandError, match="The ledger is damaged"):
        duelctl("backup", file)
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], last)


@pytest.mark.parametrize(
    ("name", "saying"),
    [(".", "It is a folder"), ("missing/file", "There is no folder"), ("secret_key", "site's own files")],
)
def test_a_bad_place_for_a_backup_is_refused(db, name, saying):
    with pytest.raises(CommandError, match=saying):
        duelctl("backup", settings.DATA_DIR / name)
