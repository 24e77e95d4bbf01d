"""Real processes are stopped, or have the wrong time, and no player loses any of theirs."""

import signal
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

import httpx
import pytest

from tests.faults.rig import needs_services
from tests.faults.services import free_port
from tests.helpers import eventually

pytestmark = pytest.mark.server
CLOCK_SECONDS = 6
DOWN = timedelta(seconds=CLOCK_SECONDS + 1)
AN_HOUR_AHEAD = """
import time, time_machine
from config.cli import main
time_machine.travel(time.time() + 3600).start()
main()
"""


@pytest.fixture
def site(site):
    site.env |= {
        "CELERY_BROKER_URL": "",
        "DUELS_GAME_SECONDS": str(CLOCK_SECONDS),
        "DUELS_OUTAGE_SECONDS": "6",
    }
    return site


@contextmanager
def running(site, *command):
    with site.spawn(*command) as process:
        try:
            yield process
        finally:
            process.kill()


def web(site):
    site.url = site.url or f"http://127.0.0.1:{free_port()}"
    return running(site, "web", "--port", site.url.rpartition(":")[2])


def answers(site):
    with suppress(httpx.TransportError):
        return site.http.get(f"{site.url}/healthz").is_success


def ended_game(player, duel):
    game = player.get(f"/duels/{duel}/games/{player.name}")
    return game["end"] and game


def moved(before, after):
    return datetime.fromisoformat(after) - datetime.fromisoformat(before)


def test_a_freeze_over_a_deadline_moves_it_by_as_long(site):
    ada, bob = site.players("ada", "bob")
    site.serve()
    duel, everything = ada.open(against=bob), [site.process, *site.children()]
    deadline = ada.start(duel)["deadline"]
    for process in everything:
        process.send_signal(signal.SIGSTOP)
    time.sleep(DOWN.seconds)
    for process in reversed(everything):
        process.send_signal(signal.SIGCONT)
    game = eventually(lambda: ended_game(ada, duel))
    assert (game["end"], moved(deadline, game["deadline"]) >= DOWN) == ("timeout", True)
    bob.leave(duel)
    assert site.duelctl("ledger", "verify")["ok"]


def test_while_only_the_web_is_down_the_worker_ends_nothing_and_the_outage_is_listed(site):
    [ada] = site.players("ada")
    with running(site, "worker"):
        with web(site):
            eventually(site.is_ready)
            deadline = ada.start(duel := ada.open())["deadline"]
        time.sleep(DOWN.seconds)
        with web(site):
            eventually(site.is_ready)
            game = eventually(lambda: ended_game(ada, duel))
    assert moved(deadline, game["deadline"]) >= DOWN
    assert any(moved(o["since"], o["until"]) >= DOWN for o in site.duelctl("outage", "list"))


def test_the_new_deadline_shows_even_if_the_worker_does_not_come_back(site):
    ada, bob = site.players("ada", "bob")
    with web(site):
        eventually(lambda: answers(site))
        path = f"/duels/{ada.open(against=bob)}"
        start_by = ada.get(path)["start_by"]
    time.sleep(DOWN.seconds)
    with web(site):
        eventually(lambda: answers(site))
        eventually(lambda: moved(start_by, ada.get(path)["start_by"]) >= DOWN)


@needs_services
@pytest.mark.parametrize("wrong", ["web", "worker"])
def test_a_machine_whose_clock_is_an_hour_ahead_keeps_to_the_databases(site, wrong):
    site.env["DUELS_GAME_SECONDS"] = "900"
    [ada], right = site.players("ada"), site.program
    with ExitStack() as stack:
        for name, process in [("web", web(site)), ("worker", running(site, "worker"))]:
            site.program = [sys.executable, "-c", AN_HOUR_AHEAD] if name == wrong else right
            stack.enter_context(process)
        eventually(site.is_ready)
        deadline = datetime.fromisoformat(ada.start(duel := ada.open())["deadline"])
        time.sleep(2)  # for a sweep
        answer = site.http.get(f"{site.url}/rules")
        in_page = datetime.fromisoformat(answer.text.partition('data-now="')[2].partition('"')[0])
        told = [deadline - timedelta(seconds=900), parsedate_to_datetime(answer.headers["Date"]), in_page]
        assert all(abs(each - datetime.now(UTC)) < timedelta(minutes=5) for each in told)
        assert not ended_game(ada, duel)
