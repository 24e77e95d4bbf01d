import shutil

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.helpers import eventually
from tests.listener import Listener
from tests.server import is_alive


def metrics(staff):
    families = text_string_to_metric_families(staff.send("GET", "/metrics", b"").raise_for_status().text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


@pytest.mark.server
def test_metrics_add_up_over_the_processes_and_tell_nothing_of_a_first_game(site):
    [olga], (ada, bob) = site.players("olga", staff=True), site.players("ada", "bob")
    site.serve(processes=2)
    site.http.headers["Connection"] = "close"  # so that requests spread over both processes

    def counts():
        found = metrics(olga)
        return [
            found["duels_actions_total",],
            *(found["duels_request_seconds_count", k] for k in ("action", "api")),
        ]

    duel = ada.open(against=bob)
    ada.start(duel)
    before = counts()
    ada.act(duel, "hit", expect="illegal_action")
    ada.act(duel, "deal", bets=[10, 0, 0])
    ada.post(f"/duels/{duel}/away")
    ada.act(duel, "leave")
    assert counts() == before

    steps = bob.play(duel)["step"]
    assert counts()[:2] == [steps, steps]
    listeners = [Listener(ada, f"/duels/{duel}/live") for _ in range(5)]
    eventually(lambda: metrics(olga)["duels_open_streams",] == len(listeners))
    assert 0 <= metrics(olga)["duels_sweep_lag_seconds",] < 60


@pytest.mark.server
def test_a_cleaned_temporary_folder_loses_no_figure_and_stops_no_restart(site):
    [olga] = site.players("olga", staff=True)
    (temporary := site.folder / "temporary").mkdir()
    site.serve(TMPDIR=temporary)
    site.http.headers["Connection"] = "close"  # so that none is left to a process that has been killed

    def figures():
        found = metrics(olga)
        return found["duels_request_seconds_count", "api"], found["duels_open_streams",]

    Listener(olga, "/me/live")
    eventually(lambda: figures() == (1, 1))
    shutil.rmtree(temporary)
    temporary.mkdir()
    olga.get("/me")
    assert figures() == (2, 1)

    [web] = site.children("web")
    web.kill()
    eventually(lambda: not is_alive(web))
    olga.get("/me")
    assert figures() == (3, 0)
