"""One `duelctl serve` takes fault after fault while people play on it."""

import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

from config.watchdog import SILENT_SECONDS
from tests.faults.rig import GAME_SECONDS, Rig, embedded_only, needs_services
from tests.helpers import eventually
from tests.server import is_alive

pytestmark = pytest.mark.server
STUCK_WRITER = """
import os, signal
from duels.services import writer
from duels.web import problems
try:
    with writer.changing({duel!r}):
        print("locked", flush=True)
        os.kill(os.getpid(), signal.SIGSTOP)
except Exception as error:
    print(problems.as_refusal(error).code)
"""


@pytest.fixture(scope="module")
def shared_rig():
    with Rig() as rig:
        rig.site.serve(processes=2)
        yield rig


@pytest.fixture
def rig(shared_rig):
    since = len(shared_rig.site.log.read_text())
    yield shared_rig
    print(shared_rig.site.log.read_text()[since:])  # pytest shows it for a test that failed


@contextmanager
def restarting_nothing(site):
    children = site.children()
    yield
    assert set(site.children()) == set(children)


@contextmanager
def stuck_writer(site, duel):
    """A process that freezes while it holds the duel's lock."""
    script = STUCK_WRITER.format(duel=duel)
    with site.spawn("shell", "--no-imports", "--command", script, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == "locked\n"
            yield process
        finally:
            process.kill()


def outlast_the_watchdog():
    time.sleep(SILENT_SECONDS + 2)


def test_killed_web_servers_lose_nothing(rig):
    with rig.losing_nothing() as crowd:
        webs = rig.site.children("web")
        for web in webs:
            web.suspend()
        time.sleep(1)  # so that each client has a request under way
        for web in webs:
            web.kill()
    assert "lost" in crowd.failures


@pytest.mark.parametrize("kind", ["worker", pytest.param("beat", marks=needs_services)])
def test_players_do_not_notice_a_killed_background_process(rig, kind):
    with rig.losing_nothing() as crowd:
        [victim] = rig.site.children(kind)
        victim.kill()
    assert not crowd.failures


def test_beat_keeps_no_schedule_file_that_a_kill_could_corrupt(rig):
    assert not list(rig.site.folder.rglob("celerybeat-schedule*"))


def test_killing_everything_at_once_loses_nothing(rig):
    with rig.losing_nothing() as crowd:
        duel = rig.abandon_game()
        rig.site.kill()
        rig.site.serve(processes=2)
        rig.awaits_penalty(duel)
    assert "lost" in crowd.failures


@embedded_only
def test_frozen_processes_are_replaced_and_the_rest_left_alone(rig):
    spared, *frozen = rig.site.children("web") + rig.site.children("worker")
    with rig.losing_nothing():
        for process in frozen:
            process.suspend()
        eventually(lambda: not any(map(is_alive, frozen)))
    assert is_alive(spared)


@embedded_only
def test_a_worker_that_keeps_crashing_disturbs_no_player(rig):
    webs, victims = set(rig.site.children("web")), set()
    with rig.losing_nothing() as crowd:
        for _ in range(3):
            [victim] = eventually(lambda: set(rig.site.children("worker")) - victims)
            victim.kill()
            victims.add(victim)
    assert (crowd.failures, set(rig.site.children("web"))) == ([], webs)


@embedded_only
def test_a_writer_stuck_on_sqlite_holds_up_writes_only_until_it_ends(rig):
    duel = rig.idler.open()
    with restarting_nothing(rig.site), rig.losing_nothing() as crowd, stuck_writer(rig.site, duel):
        outlast_the_watchdog()  # all this while, one sweep waits
        eventually(lambda: 503 in crowd.failures)  # of three clients on two processes, one is behind another


@needs_services
def test_a_writer_stuck_on_postgresql_loses_its_lock(rig):
    duel = rig.idler.open()
    with restarting_nothing(rig.site), rig.losing_nothing() as crowd, stuck_writer(rig.site, duel) as stuck:
        rig.idler.start(duel, expect="unavailable")
        eventually(lambda: rig.idler.send("POST", f"/api/v1/duels/{duel}/start", b"").is_success)
        stuck.send_signal(signal.SIGCONT)
        assert stuck.stdout.readline() == "unavailable\n"
    assert not crowd.failures


@needs_services
def test_everything_waits_for_postgresql_and_reconnects_after_it_crashes(rig):
    site = rig.site
    with restarting_nothing(site), rig.losing_nothing() as crowd:
        duel = rig.abandon_game()
        with rig.postgres.stopped("immediate"):
            crowd.is_refused()
            for path in ("/healthz", "/readyz", "/api/v1/duels", f"/duels/{duel}"):
                answer = site.http.get(site.url + path)
                assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1"), path
            page = site.http.get(f"{site.url}/duels/{duel}", headers={"Accept": "text/html"})
            assert (page.status_code, "<html" in page.text, page.headers["Retry-After"]) == (503, True, "1")
            assert page.headers["Refresh"] == "3"
            outlast_the_watchdog()
        rig.awaits_penalty(duel)
    assert set(crowd.failures) == {503}


@needs_services
def test_a_restart_of_postgresql_loses_nothing(rig):
    with rig.losing_nothing() as crowd, rig.postgres.stopped("fast"):
        crowd.is_refused()
    assert set(crowd.failures) == {503}


@needs_services
def test_nobody_is_refused_for_a_restart_of_postgresql_that_is_over(rig):
    def statuses():
        return {rig.site.http.get(f"{rig.site.url}/healthz").status_code for _ in range(20)}

    assert statuses() == {200}
    rig.postgres.stop("fast")
    rig.postgres.start()
    assert statuses() == {200}


@needs_services
def test_penalties_resume_after_redis_restarts_and_players_do_not_notice(rig):
    with rig.losing_nothing() as crowd:
        rig.redis.kill()
        try:
            duel = rig.abandon_game()
            crowd.plays_on()
        finally:
            rig.redis.start()
        rig.awaits_penalty(duel)
    assert not crowd.failures


@needs_services
def test_the_watchdog_replaces_the_worker_and_beat_while_redis_is_frozen(rig):
    stalled = rig.site.children("worker") + rig.site.children("beat")
    with rig.losing_nothing() as crowd:
        rig.redis.process.send_signal(signal.SIGSTOP)
        try:
            eventually(lambda: not any(map(is_alive, stalled)))
            duel = rig.abandon_game()  # only now, since the old worker would have finished its shift
            time.sleep(GAME_SECONDS + 2)
            crowd.plays_on()
            assert not rig.has_penalty(duel)
        finally:
            rig.redis.process.send_signal(signal.SIGCONT)
        rig.awaits_penalty(duel)
    assert not crowd.failures
