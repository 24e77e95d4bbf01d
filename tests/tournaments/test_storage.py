"""A tournament in keyed rows is the same as one in memory, and its long steps survive a kill."""

import re
from contextlib import suppress
from functools import reduce
from itertools import product
from random import Random

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from config.backups import archive, lines, saving
from duels.players import accounts
from duels.rules.refusals import Refusal
from ledger import backlog, rebuild, store, verify
from ledger.locks import writing
from ledger.models import Backlog, Event, Stream
from tests.tournaments.evening import Evening, work
from tests.tournaments.rules.hall import DOUBLE, LEAGUE, NOTE, SWISS, WIN, Hall
from tests.tournaments.rules.test_properties import ALL, FORMATS, WITH_OPTIONS, run
from tests.tournaments.rules.test_waiting_list import queue_up
from tournaments import models, selectors
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands as c
from tournaments.rules import director, standings
from tournaments.rules import events as e
from tournaments.rules import lines as line_rules
from tournaments.rules.tournament import evolve
from tournaments.services import entries, progress, setup, writer
from tournaments.storage import source

pytestmark = pytest.mark.django_db


class StoredHall(Hall):
    """Every command is decided in memory and on the stored rows. Some appends go through a backlog."""

    def decide(self, command, started=frozenset()):
        def outcome(t):
            try:
                return director.decide(t, command, self.now, started)
            except Refusal as refusal:
                return refusal.detail

        assert outcome(store.read(TOURNAMENTS, self.t.id).state) == outcome(self.t)
        return super().decide(command, started)

    def apply(self, events):
        if self.t is None:
            store.create(TOURNAMENTS, "t", events, self.now)
        elif events and len(self.events) % 2:
            store.lock(TOURNAMENTS, "t").append(events, self.now)
        elif events:
            plan = backlog.plan(store.read(TOURNAMENTS, "t"), events, self.now)
            plan.stage()
            plan.commit(store.lock(TOURNAMENTS, "t"))
            backlog.finish("t")
        return super().apply(events)

    def do(self, command):
        events = super().do(command)
        assert selectors.state("t") == self.t
        with selectors.opened("t") as stored:
            for part in (slice(1, 3), slice(4, 40)):
                assert standings.overall(stored, part) == standings.overall(self.t, part)
        return events


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "players"), [*product(FORMATS, [3, 8, 13]), *product(WITH_OPTIONS, [3, 7])]
)
def test_stored_rows_and_memory_decide_the_same_events(format, players, monkeypatch):
    monkeypatch.setattr(backlog, "ROWS_PER_BATCH", 20)
    hall = run(ALL[format], players, Random(f"stored {format} {players}"), StoredHall)
    decode, encode = TOURNAMENTS.codec.decode, TOURNAMENTS.codec.encode
    assert [(r.type, r.data) for r in store.read_records("t")] == list(map(encode, hall.events))
    assert reduce(evolve, (decode(r.type, r.data) for r in store.read_records("t")), None) == hall.t
    for projection in TOURNAMENTS.projections:
        assert projection.stored(["t"])["t"] == projection.rows(hall.t)


@pytest.mark.parametrize("seed", range(3))
def test_stored_rows_and_memory_keep_the_same_waiting_list(seed):
    queue_up(StoredHall, Random(seed))


def test_stored_rows_follow_a_new_qualifier_and_a_late_disqualification():
    hall = StoredHall(8, LEAGUE | {"groups": 2, "advance": 2}, DOUBLE).play_out()
    hall.rule(hall.matches(stage=1, players=(4, 5))[0], 5, cascade=True)
    hall.play_out().disqualify(4)
    hall.disqualify(1)
    assert {e.StageReseeded, e.StageReranked} <= set(map(type, hall.events))
    for projection in TOURNAMENTS.projections:
        assert projection.stored(["t"])["t"] == projection.rows(hall.t)


def entered(players, *stages):
    id = setup.create(fields={"name": "Open", "stages": list(stages), "seeding": "entry"}, by=None)
    field = accounts.create_players(usernames=[f"{id}{number}" for number in range(players)])
    entries.enter(tournament_id=id, players=field, by=None)
    return id, field


@pytest.fixture
def half_started(monkeypatch):
    """Killed after it committed to the start, and had written two batches of it."""
    monkeypatch.setattr(backlog, "ROWS_PER_BATCH", 10)
    id, field = entered(12, DOUBLE)
    writer.run_ahead(id, lambda t: c.Start(tuple(t.field)))
    for _ in range(2):
        backlog.write_next(id)
    assert Event.objects.filter(stream=id).count() > Stream.objects.get(id=id).version
    return id, field


def check_started(id):
    work()
    t = selectors.state(id)
    assert (t.status, len(t.matches), len(t.matches_that_are("playing"))) == ("running", 30, 4)
    assert (verify.verify().faults, Backlog.objects.count()) == ([], 0)


@pytest.mark.usefixtures("committing_db")
@pytest.mark.django_db(transaction=True)
def test_a_start_survives_a_kill_before_any_of_its_commits(monkeypatch):
    monkeypatch.setattr(backlog, "ROWS_PER_BATCH", 40)
    commit, left, seen = connection.commit, [-1], set()

    def commit_or_die():
        left[0] -= 1
        if left[0] == 0:
            raise OperationalError("killed")
        commit()

    monkeypatch.setattr(connection, "commit", commit_or_die)
    for commits in range(1, 99):
        id, _ = entered(12, DOUBLE)
        left[0] = commits
        with suppress(OperationalError):
            setup.start(tournament_id=id, by=None)
        was_killed, left[0] = left[0] <= 0, -1
        was_shown = selectors.tournament(id).status
        work()
        seen.add((was_shown, selectors.tournament(id).status))
        setup.start(tournament_id=id, by=None)
        check_started(id)
        if not was_killed:
            break
    assert seen == {("open", "open"), ("open", "running"), ("running", "running")}


def test_the_next_writer_finishes_a_backlog_first(half_started):
    id, _ = half_started
    with writing():
        assert writer.LockedTournament(id).state.status == "running"
    check_started(id)


@pytest.mark.parametrize("check", [verify.verify, rebuild.rebuild])
def test_a_half_written_step_is_no_fault(half_started, check):
    assert check().faults == []
    check_started(half_started[0])


def test_an_upgrade_keeps_the_events_of_a_half_written_step(half_started):
    id, _ = half_started
    rebuild.restore(id, Stream.objects.get(id=id))
    check_started(id)


def test_a_backup_has_the_whole_of_a_half_written_step(half_started, tmp_path):
    id, _ = half_started
    saving.save(tmp_path / "backup")
    with (tmp_path / "backup").open("rb") as file:
        saved = [line.hash for line in archive.read(file)[1] if isinstance(line, lines.Event)]
    backlog.finish(id)
    assert saved == [record.hash for record in store.read_records(id)]


def test_a_half_written_step_can_be_read_but_not_previewed(half_started, anyone):
    id, field = half_started
    while backlog.streams([id]):
        assert len(anyone.all(f"/tournaments/{id}/entries")) == 12
        assert anyone.all(f"/tournaments/{id}/matches") == anyone.all(f"/tournaments/{id}/standings") == []
        with pytest.raises(Refusal, match="Try again in a few seconds"):
            writer.preview(id, c.Withdraw(field[0].pk, NOTE))
        backlog.write_next(id)


def test_a_decision_that_is_overtaken_is_made_again(monkeypatch):
    monkeypatch.setattr(backlog, "ROWS_PER_BATCH", 10)
    (id, field), stage = entered(13, DOUBLE), backlog.Plan.stage

    def stage_while_one_withdraws(plan):
        stage(plan)
        writer.run(id, c.Withdraw(field[-1].pk, NOTE))

    with monkeypatch.context() as patch:
        patch.setattr(backlog.Plan, "stage", stage_while_one_withdraws)
        setup.start(tournament_id=id, by=None)
    assert selectors.tournament(id).players == 12
    check_started(id)


@pytest.mark.parametrize(
    "stage", [SWISS, DOUBLE, LEAGUE | {"groups": 150}], ids=lambda stage: stage["format"]
)
def test_no_transaction_of_a_start_grows_with_the_field(stage, monkeypatch):
    write, sizes = backlog._write, []
    id, _ = entered(600, stage)
    monkeypatch.setattr(backlog, "_write", lambda *given: sizes.append(given[-1].size) or write(*given))
    monkeypatch.setattr(store.Head, "append", None)
    setup.start(tournament_id=id, by=None)
    assert len(sizes) > 1
    assert max(sizes) <= 1_001


@pytest.mark.parametrize("format", ["swiss", "double_elimination", "round_robin"])
def test_a_result_an_entry_and_a_page_read_as_many_rows_in_a_big_field(format, anyone, monkeypatch):
    read, counts = source.StoredRows._read, []
    monkeypatch.setattr(
        source.StoredRows, "_read", lambda *given: counts.append(len(found := read(*given))) or found
    )

    def cost(work):
        counts.clear()
        with CaptureQueriesContext(connection) as queries:
            work()
        return len(queries), sum(counts)

    def costs(players):
        id, field = entered(
            players, {"format": format} | ({"groups": players // 4} if "robin" in format else {})
        )
        entries.withdraw(tournament_id=id, player=field[0], by=None)
        found = [cost(lambda: entries.enter(tournament_id=id, players=field[:1], by=field[0]))]
        setup.start(tournament_id=id, by=None)
        work()
        [match] = selectors.state(id).matches_that_are("playing", slice(1))
        found.append(
            cost(lambda: writer.run_ahead(id, lambda t: c.Record((c.DuelReport(match.open_duel, WIN),))))
        )
        for part in ("standings", "matches", "entries"):
            found.append(cost(lambda part=part: anyone.get(f"/tournaments/{id}/{part}?limit=5")))
        return found, len(re.sub(r"\d", "", Stream.objects.get(id=id).state))

    (small, small_head), (big, big_head) = costs(32), costs(256)
    assert small == big
    assert big_head - small_head < 20  # a comma for each further round


def test_a_long_history_is_stored_whole_in_several_inserts(monkeypatch):
    monkeypatch.setattr(store, "_RECORDS_PER_INSERT", 7)
    hall = Hall(6, SWISS).play_out()
    store.create(TOURNAMENTS, "t", hall.events, hall.now)
    assert TOURNAMENTS.replay("t", store.read_records("t"), audited=False) == hall.t


def test_a_closed_table_stands_as_the_ledger_has_it_until_it_is_reopened():
    hall = Hall(4, LEAGUE).play_out()
    closed = next(event for event in hall.events if isinstance(event, e.StageClosed))
    by_other_rules = replace(closed, table=tuple(line_rules.numbered(closed.table[::-1])))
    history = [by_other_rules if event is closed else event for event in hall.events]
    store.create(TOURNAMENTS, "t", history, hall.now)
    assert selectors.state("t").stage.table == by_other_rules.table
    store.lock(TOURNAMENTS, "t").append([e.StageReopened(1)], hall.now)
    with selectors.opened("t") as t:
        assert tuple(standings.table(t, t.stage)) == closed.table


def test_verify_finds_a_spoiled_row_or_a_lost_mark_and_rebuild_mends_it(olga):
    cup = Evening(olga, 4)
    cup.win("p1", then=lambda: None)
    models.OpenDuel.objects.update(is_over=False)
    models.Line.objects.filter(seed=2).update(went_on=True)
    problems = " ".join(fault.problem for fault in verify.verify().faults)
    assert "tournaments_line has went_on" in problems
    assert "tournaments_openduel is wrong" in problems
    rebuild.rebuild()
    assert (verify.verify().faults, progress.step(cup.id)) == ([], True)
    assert [match["winner"] for match in cup.all("matches")] == ["p1", None, None]


def test_the_default_field_stays_and_a_bigger_one_can_be_asked_for(olga):
    fields = {"name": "Open", "stages": [SWISS]}
    assert olga.post("/tournaments", fields, expect=201)["max_players"] == 4_096
    assert olga.post("/tournaments", fields | {"max_players": 50_000}, expect=201)["max_players"] == 50_000
    olga.post("/tournaments", fields | {"max_players": 50_001}, expect=400)
