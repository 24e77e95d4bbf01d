"""Two of every process on one database. With the embedded broker, each worker has a beat of its own."""

import itertools
from contextlib import ExitStack

import pytest

from tests.faults.rig import WITH_SERVICES, Rig
from tests.faults.services import free_port
from tests.helpers import eventually

pytestmark = pytest.mark.server


@pytest.fixture
def doubled():
    with Rig() as rig, ExitStack() as stack:
        commands = [("web", "--port", free_port()) for _ in range(2)]
        urls = [f"http://127.0.0.1:{command[-1]}" for command in commands]
        commands += [("worker",), ("beat",)] * 2 if WITH_SERVICES else [("worker",)] * 2
        processes = []
        for command in commands:
            processes.append(stack.enter_context(rig.site.spawn(*command)))
            stack.callback(processes[-1].kill)
        for rig.site.url in urls:
            eventually(rig.site.is_ready)
        yield rig, urls, processes


def test_two_of_everything_make_each_match_once_and_one_champion(doubled):
    rig, urls, processes = doubled
    site, next_url = rig.site, itertools.cycle(urls)
    olga, *players = site.players("olga", *(f"p{seed}" for seed in range(1, 9)), staff=True)
    definition = {"name": "Cup", "seeding": "entry", "stages": [{"format": "single_elimination"}]}
    cup = olga.post("/tournaments", definition | {"rules": {"game_seconds": 600}})["id"]
    path = f"/tournaments/{cup}"

    def take_turns():
        for player in players:
            site.url = next(next_url)
            for duel in player.get("/me")["to_play"]:
                is_favourite = player.name == min(player.get(f"/duels/{duel}")["players"])
                (player.play if is_favourite else player.leave)(duel)
        return olga.get(path)["champion"]

    with rig.losing_nothing(*urls) as crowd:
        for player in players:
            player.post(f"{path}/enter")
        olga.post(f"{path}/start")
        assert eventually(take_turns, seconds=120) == "p1"
    assert [len(match["duels"]) for match in olga.all(f"{path}/matches")] == [1] * 7
    assert rig.query(f"SELECT count(*) FROM duels_duel WHERE tournament = '{cup}'") == [(7,)]
    assert not crowd.failures
    assert all(process.poll() is None for process in processes)
    assert "Traceback" not in site.log.read_text()
