"""The lobby as a subject of streams: what counts as a change, and how often a crowd is told."""

import json
from types import SimpleNamespace

import pytest
from django.conf import settings

from tests.helpers import duelctl
from tests.tournaments.evening import Evening, wait
from tests.tournaments.rules.hall import KNOCKOUT
from tournaments import selectors
from tournaments.api import lobby

pytestmark = pytest.mark.django_db


def changes(action):
    before = selectors.lobby_stamp()
    action()
    return selectors.lobby_stamp() != before


def test_every_turn_in_a_tables_life_is_a_change(clock, ada, bob):
    declined, _lapsing = (ada.post("/duels", {"opponent": "bob"})["id"] for _ in range(2))
    clock.shift(1)
    assert changes(lambda: ada.post(f"/duels/{ada.open()}/cancel"))
    assert changes(lambda: bob.post(f"/duels/{declined}/decline"))
    assert changes(lambda: wait(clock, settings.INVITE_SECONDS))
    assert changes(lambda: bob.post(f"/duels/{declined}/join"))
    ada.play(declined)
    assert changes(lambda: bob.leave(declined))
    assert changes(lambda: wait(clock, settings.RULES.start_seconds))


def test_tournaments_and_schedules_are_changes(olga, ada, tmp_path):
    assert changes(lambda: Evening(olga, [], start=False))
    path = Evening(olga, [], start=False).path
    assert changes(lambda: ada.post(f"{path}/enter"))
    file = tmp_path / "schedule.json"
    file.write_text(json.dumps({"name": "Daily", "cron": "0 20 * * *", "tournament": {"stages": [KNOCKOUT]}}))
    assert changes(lambda: duelctl("schedule", "add", file))
    assert changes(lambda: duelctl("schedule", "pause", selectors.schedules()[0].id))


def test_each_new_name_is_a_change(ada):
    def stamp():
        return lobby.Pacer().stamps(["lobby"])

    ada.open()
    for old, new in (("ada", "adele"), ("adele", "addie")):
        before = stamp()
        assert stamp() == before
        duelctl("player", "rename", old, new)
        assert stamp() != before


def test_only_the_newest_duels_under_way_are_read(monkeypatch, clock, ada, bob):
    monkeypatch.setattr(selectors.lobby, "NEWEST_DUELS", 1)
    old = ada.open(against=bob)
    clock.shift(1)
    new = ada.open(against=bob)
    assert not changes(lambda: (ada.leave(old), bob.leave(old)))
    assert changes(lambda: (ada.leave(new), bob.leave(new)))


def test_nothing_of_a_first_game_is_a_change(olga, ada, bob):
    for duel in (ada.open(), ada.post("/duels/quick")["id"], Evening(olga, [ada, bob]).duel_of("ada")):
        assert not changes(lambda duel=duel: (ada.start(duel), ada.post(f"/duels/{duel}/away")))
        assert not changes(lambda duel=duel: ada.play(duel))


@pytest.mark.parametrize(("watchers", "pause"), [(3, 1), (1_000, 50)])
def test_a_crowd_is_told_less_often(monkeypatch, ada, watchers, pause, django_assert_num_queries):
    time = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(lobby, "time", time)
    monkeypatch.setattr(lobby.hub, "audience", lambda subject: watchers)
    pacer, now = lobby.Pacer(), 0
    first = pacer.stamps(["lobby"])
    [[event]] = lobby.LOBBY.source.events(first)["lobby"].values()
    assert event.text == b'event: lobby\ndata: {"within_seconds":%d}\n\n' % pause
    ada.open()
    now = pause - 0.1
    with django_assert_num_queries(0):
        assert pacer.stamps(["lobby"]) == first
    now = pause
    assert pacer.stamps(["lobby"]) != first


def test_the_switch_is_one_or_zero(anyone):
    assert "lobby" in anyone.get("/live?lobby=yes", expect="invalid_request")["errors"]
