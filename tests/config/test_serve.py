"""`duelctl serve`, with its real web server, worker and beat."""

import re
import signal
import socket
import subprocess
import time
from datetime import datetime
from pathlib import Path

import pytest

from tests.helpers import eventually
from tests.server import is_alive

pytestmark = pytest.mark.server
README = Path(__file__).parents[2] / "README.md"


def penalty_time(player, duel):
    events = player.get(f"/duels/{duel}/ledger")["events"]
    [at] = [event["at"] for event in events if event["type"] == "penalty_applied"][-1:]
    return datetime.fromisoformat(at)


@pytest.mark.smoke
def test_the_readme_walk_through_plays_a_duel(empty_site):
    site = empty_site.serve()
    section = README.read_text().partition("## A duel with curl")[2].partition("\n## ")[0]
    script = "\n".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    script = script.replace("http://127.0.0.1:8000", site.url)
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    [duel] = site.anyone.all("/duels")
    assert duel["result"]["winner"] == "ada"
    assert '"code":"hidden"' in done.stdout
    assert '"type":"card_dealt"' in done.stdout


def test_the_worker_writes_the_penalty_within_two_seconds_of_the_deadline(site):
    ada, bob = site.players("ada", "bob")
    site.serve(DUELS_GAME_SECONDS=2)
    duel = ada.open(against=bob)
    ada.leave(duel)
    deadline = datetime.fromisoformat(bob.start(duel)["deadline"])
    eventually(lambda: ada.get(f"/duels/{duel}")["status"] == "finished")  # a read never ends a game
    assert 0 <= (penalty_time(ada, duel) - deadline).total_seconds() < 2


def test_a_deadline_that_passed_while_everything_was_down_is_enforced_on_return(site):
    [ada] = site.players("ada")
    site.serve(DUELS_GAME_SECONDS=3)
    duel = ada.open()
    deadline = datetime.fromisoformat(ada.start(duel)["deadline"])
    site.kill()
    assert time.time() < deadline.timestamp(), "The machine is too slow for this test to mean anything."
    eventually(lambda: time.time() > deadline.timestamp())
    site.serve()
    game = eventually(lambda: (game := ada.get(f"/duels/{duel}/games/ada"))["end"] and game)
    assert (game["end"], game["penalty"]) == ("timeout", 5_000)


def test_eight_players_get_a_champion_with_a_timeout_and_a_no_show(site):
    [olga] = site.players("olga", staff=True)
    site.serve()
    players = {f"p{seed}": site.sign_up(f"p{seed}") for seed in range(1, 9)}
    definition = {"name": "Cup", "seeding": "entry", "stages": [{"format": "single_elimination"}]}
    definition |= {"start_seconds": 8, "rules": {"game_seconds": 6}}
    path = f"/tournaments/{olga.post('/tournaments', definition)['id']}"
    for player in players.values():
        player.post(f"{path}/enter")
    olga.post(f"{path}/start")

    def take_turns():
        for name, player in players.items():
            for duel in player.get("/me")["to_play"] if name != "p8" else []:
                seats = player.get(f"/duels/{duel}")["players"]
                turn = player.start if name == "p7" else player.play if name == min(seats) else player.leave
                turn(duel)
        return olga.get(path)["champion"]

    assert eventually(take_turns) == "p1"
    first_round = olga.all(f"{path}/matches")[:4]
    assert [match["decided_by"] for match in first_round] == ["forfeit", "play", "play", "play"]
    assert olga.get(f"/duels/{first_round[2]['duels'][0]}/games/p7")["end"] == "timeout"
    assert site.duelctl("ledger", "verify")["streams"] == 8


@pytest.mark.smoke
def test_a_process_that_dies_is_restarted_and_ctrl_c_stops_them_all(site):
    site.serve()
    victims = site.children()
    for victim in victims:
        victim.kill()
    eventually(lambda: len(set(site.children()) - set(victims)) == len(victims) and site.is_ready())
    children = site.children()
    site.process.send_signal(signal.SIGINT)
    assert site.process.wait(30) == 0
    assert not any(map(is_alive, children))
    assert "Traceback" not in site.log.read_text()


def test_killing_serve_itself_leaves_no_orphans(site):
    children = site.serve().children()
    site.process.kill()
    eventually(lambda: not any(map(is_alive, children)))


def test_a_body_past_the_limit_is_refused_whether_declared_or_chunked(site):
    site.serve()
    for content in (b"x" * 70_000, iter([b"x" * 35_000] * 2)):
        assert site.http.post(f"{site.url}/api/v1/players", content=content).json()["code"] == "too_large"


def test_a_port_in_use_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = site.run("serve", "--port", taken.getsockname()[1])
    assert (done.returncode, "is in use" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
