"""`ledger verify` in several real processes."""

import os
import signal
import subprocess
from contextlib import suppress
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from django.core.management import CommandError
from django.db import connection

from benchmarks import history
from duels.models import Seat
from ledger import heads, verify, workers
from ledger.models import Stream
from tests.duels.quick import beat
from tests.helpers import duelctl, eventually
from tests.ledger.tampering import change, cut, first_of, rehash, sql, with_another_card
from tests.server import Site, is_alive


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The workers that this process starts. Each stream is a batch."""
    monkeypatch.setattr(heads, "STREAMS_PER_BATCH", 1)
    monkeypatch.setenv(
        "DJANGO_SETTINGS_MODULE", "config.settings"
    )  # the tests' own would leave folders behind
    monkeypatch.chdir(tmp_path)
    found, start = [], workers._Worker
    monkeypatch.setattr(workers, "_Worker", lambda: found.append(start()) or found[-1])
    return found


def in_processes(count):
    return verify.verify_batches(heads.batches(), lambda streams: None, processes=count)


@pytest.mark.server
def test_they_find_the_same_faults_in_the_same_order_as_one(committing_db, cup, ada, bob, started):
    changed, forged, short, misfiled = (beat(ada, bob) for _ in range(4))
    for card in (first_of(duel, "card_dealt") for duel in (changed, forged)):
        change(card, with_another_card(card))
    rehash(forged)
    cut(short, keep=9)
    Seat.objects.filter(duel=misfiled).update(to_play=True)
    alone = verify.verify()
    assert (started, len(alone.faults), alone.sealed) == ([], 4, 1)
    assert in_processes(2).as_json() == alone.as_json()
    assert [worker.process.is_alive() for worker in started] == [False, False]


@pytest.mark.server
def test_results_come_in_the_order_of_the_jobs_when_the_first_ends_last(started, tmp_path):
    os.mkfifo(tmp_path / "last")
    jobs = ["cat last", "echo b", "echo c; echo a > last"]  # the first waits for the third
    assert list(workers.results(subprocess.getoutput, jobs, 2)) == ["a", "b", "c"]


@pytest.mark.server
def test_a_database_error_in_a_worker_is_the_commands_error(committing_db, duel, ada, bob, started):
    beat(ada, bob)
    sql("ALTER TABLE ledger_backlog RENAME TO elsewhere")
    try:
        with pytest.raises(CommandError, match=r"The database failed: .*ledger_backlog"):
            duelctl("ledger", "verify", "--processes", 2)
    finally:
        sql("ALTER TABLE elsewhere RENAME TO ledger_backlog")
    assert [worker.process.is_alive() for worker in started] == [False, False]


@pytest.mark.server
def test_by_default_there_is_one_for_each_core_unless_the_ledger_is_small(
    committing_db, ada, bob, started, monkeypatch
):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    for _ in range(3):
        beat(ada, bob)
    assert (duelctl("ledger", "verify", "--json")["streams"], len(started)) == (3, 0)
    monkeypatch.setattr(verify, "BATCHES_PER_PROCESS", 1)
    assert (duelctl("ledger", "verify", "--json")["streams"], len(started)) == (3, 2)


def test_none_is_started_inside_a_transaction(cup, started):
    report = in_processes(2)
    assert (report.streams + report.sealed, started) == (Stream.objects.count(), [])


@pytest.mark.parametrize(("quota", "cores"), [("max 100000", 8), ("150000 100000", 2), ("9000 1000", 8)])
def test_a_containers_quota_limits_the_cores(monkeypatch, tmp_path, quota, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(8)), raising=False)
    monkeypatch.setattr(workers, "CPU_QUOTA", tmp_path / "cpu.max")
    workers.CPU_QUOTA.write_text(f"{quota}\n")
    assert workers.cores() == cores


@pytest.mark.parametrize("count", ["0", "-1", "two", "9999"])
def test_a_bad_number_of_processes_gets_a_clear_error(db, count):
    with pytest.raises(CommandError, match="must be a whole number from 1 to"):
        duelctl("ledger", "verify", "--processes", count)


@pytest.fixture
def run(committing_db, tmp_path, monkeypatch):
    """The real command, on the tests' database. Its first worker is stopped, so that it cannot finish."""
    monkeypatch.setattr(history, "PLAYERS", 10)
    history.fill(heads.EVENTS_PER_BATCH + 1)
    site, name = Site(tmp_path), connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        site.env["DATABASE_URL"] = f"sqlite:///{name}"
    else:
        site.env["DATABASE_URL"] = urlsplit(site.env["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    arguments = ("ledger", "verify", "--processes", 2, "--save", "monday.json")
    with site.http, site.spawn(*arguments, stdout=subprocess.PIPE, preexec_fn=as_from_a_terminal) as process:
        try:
            both = eventually(lambda: len(found := workers_of(process)) == 2 and found)
            both[0].suspend()
            yield SimpleNamespace(site=site, process=process, workers=both)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def as_from_a_terminal():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def workers_of(process):
    return [child for child in psutil.Process(process.pid).children() if "spawn_main" in str(child.cmdline())]


def ending_of(run):
    """Its status and all that it printed, once it has left nothing behind."""
    out, _ = run.process.communicate(timeout=120)
    eventually(lambda: not any(map(is_alive, run.workers)))
    assert {path.name for path in run.site.folder.iterdir()} == {"data", "server.log"}
    return run.process.returncode, out + run.site.log.read_text()


UNFINISHED = "The check did not finish, so it says nothing of the ledger.\n"


@pytest.mark.server
def test_a_killed_worker_ends_it_with_an_error(run):
    run.workers[0].kill()
    assert ending_of(run) == (1, f"CommandError: A worker process was killed by signal 9. {UNFINISHED}")


@pytest.mark.server
def test_ctrl_c_ends_it_with_an_error(run):
    os.killpg(run.process.pid, signal.SIGINT)
    assert ending_of(run) == (130, f"CommandError: Interrupted. {UNFINISHED}")


@pytest.mark.server
def test_its_workers_end_quietly_when_it_is_killed(run):
    run.process.kill()
    run.workers[0].resume()
    assert ending_of(run) == (-signal.SIGKILL, "")
