"""Backups between real processes. With DATABASE_URL set, `site` is on PostgreSQL and `small` is not."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from config.backups.saving import save
from ledger import heads
from tests.api import Api
from tests.helpers import eventually
from tests.server import PASSWORD, RemoteApi, Site

pytestmark = pytest.mark.server


def on_sqlite(folder):
    site = Site(folder)
    site.env.pop("DATABASE_URL", None)
    site.env.pop("CELERY_BROKER_URL", None)
    return site


def play_until(stop, first, second, finished):
    while not stop.is_set():
        duel = first.open(against=second)
        first.play(duel)
        second.leave(duel)
        finished.append(duel)


def back_up_during_play(site, players, file):
    """Returns the duels that were over before it began."""
    stop, finished = threading.Event(), []
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play_until, stop, *players, finished)
        try:
            eventually(lambda: finished or playing.done())
            before = list(finished)
            site.duelctl("backup", file)
        finally:
            stop.set()
        playing.result()
    return before


def test_a_site_moves_to_another_database_and_back_while_people_play(site, tmp_path):
    with on_sqlite(tmp_path / "small") as small:
        small.serve(DUELS_RATE_LIMITS="off")
        players = [small.sign_up("ada"), small.sign_up("bob")]
        unfinished = players[0].open(against=players[1])
        finished = back_up_during_play(small, players, tmp_path / "up.gz")

    site.serve(DUELS_RATE_LIMITS="off")
    assert unfinished in site.duelctl("restore", tmp_path / "up.gz")["voided"]
    site.anyone.post("/tokens", {"username": "ada", "password": PASSWORD})
    ada = RemoteApi(site, "ada", players[0].token)
    finished += back_up_during_play(site, [ada, site.sign_up("eve")], tmp_path / "down.gz")
    site.kill()

    with on_sqlite(tmp_path / "again") as again:
        assert again.duelctl("restore", tmp_path / "down.gz")["players"] == 3
        again.serve(DUELS_RATE_LIMITS="off")
        assert RemoteApi(again, "ada", ada.token).get("/me")["username"] == "ada"
        again.anyone.post("/tokens", {"username": "eve", "password": PASSWORD})
        assert {again.anyone.get(f"/duels/{duel}")["result"]["winner"] for duel in finished} == {"ada"}
        assert again.duelctl("ledger", "verify")["sealed"] == 0


def test_a_backup_holds_up_no_writer_and_has_nothing_written_after_it_began(
    committing_db, site, tmp_path, monkeypatch
):
    monkeypatch.setattr(heads, "STREAMS_PER_BATCH", 1)
    ada, bob = Api.of("ada"), Api.of("bob")
    duels = sorted(ada.open(against=bob) for _ in range(3))
    unplayed = list(duels)

    def play_the_last():
        duel = unplayed.pop()
        ada.leave(duel)
        bob.leave(duel)
        connection.close()

    with ThreadPoolExecutor(1) as pool:
        save(tmp_path / "moment.gz", lambda streams: unplayed and pool.submit(play_the_last).result())
    assert unplayed == []
    assert site.duelctl("restore", tmp_path / "moment.gz")["voided"] == duels
