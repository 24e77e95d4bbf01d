"""What real evenings bring: check-in, edits, pauses, outages, and players in two places."""

import pytest
from django.core.management import CommandError

from ledger.verify import verify
from tests.api import Api
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, RatedEvening, wait, work
from tests.tournaments.rules.hall import KNOCKOUT, SWISS
from tournaments.services import moderation

AT_EIGHT = {"starts_at": "2027-01-08T21:00:00+01:00", "check_in_minutes": 15, "start": False}


@pytest.fixture(autouse=True)
def _sound_ledger(clock, db):
    work()
    yield
    assert verify().faults == []


def test_those_who_miss_check_in_are_dropped_but_can_join_a_swiss_late(clock, olga):
    cup = Evening(olga, 3, SWISS | {"rounds": 2}, **AT_EIGHT)
    cup["p1"].post(f"{cup.path}/check-in", expect="wrong_status")
    olga.post(f"{cup.path}/check-in", {"player": "p1"})
    wait(clock, 45 * 60)
    cup["p2"].post(f"{cup.path}/check-in")
    olga.post(f"{cup.path}/check-in", expect="forbidden")
    wait(clock, 15 * 60)
    assert [match["players"] for match in cup.playing] == [["p1", "p2"]]
    cup["p3"].post(f"{cup.path}/enter")
    cup.win("p1")
    assert cup.match_of("p3")["round"] == 2
    Api.of("later").post(f"{cup.path}/enter", expect="wrong_status")


def test_with_fewer_than_two_players_at_its_time_it_is_cancelled(clock, olga):
    cup = Evening(olga, 1, start=False, starts_at=AT_EIGHT["starts_at"])
    wait(clock, 3_600)
    assert cup.get()["status"] == "cancelled"


def test_only_staff_enter_players_where_entry_is_by_staff(olga, ada):
    cup = Evening(olga, [], start=False, entry="staff")
    ada.post(f"{cup.path}/enter", expect="forbidden")
    assert olga.post(f"{cup.path}/enter", {"player": "ada"})["players"] == 1


def test_an_edit_keeps_the_entries_and_is_for_before_the_start(olga, ada):
    cup = Evening(olga, 3, start=False, max_players=8)
    ada.patch(cup.path, {"name": "Mine"}, expect="forbidden")
    assert "max_players" in olga.patch(cup.path, {"max_players": 2}, expect="invalid_request")["errors"]
    assert "starts_at" in olga.patch(cup.path, {"starts_at": "2020-01-01T00:00Z"}, expect=400)["errors"]
    edited = olga.patch(cup.path, {"name": "Plate", "max_players": None, "stages": [SWISS]})
    assert edited.items() >= {"name": "Plate", "max_players": 4_096, "players": 3, "seeding": "entry"}.items()
    olga.post(f"{cup.path}/start")
    olga.patch(cup.path, {"name": "Too late"}, expect="wrong_status")


def test_given_seeds_come_first_and_then_ratings(olga):
    first = RatedEvening(olga, 4)
    first.win("p4")
    cup = Evening(olga, list(first.players.values()), start=False, seeding="rating")
    duelctl("tournament", "reseed", cup.id, "p3")
    assert cup.all("entries")[0].items() >= {"player": "p3", "seed": 1}.items()
    duelctl("tournament", "start", cup.id)
    assert [entry["player"] for entry in cup.all("entries")] == ["p3", "p4", "p2", "p1"]


def test_playing_in_one_tournament_never_makes_a_no_show_in_another(clock, olga, ada, bob, eve):
    long, short = Evening(olga, [ada, bob]), Evening(olga, [ada, eve], start_seconds=30)
    ada.start(long.duel_of("ada"))
    duel = short.duel_of("ada")
    eve.leave(duel)
    wait(clock, 20)
    ada.act(long.duel_of("ada"), "leave")
    wait(clock, 10)
    assert short.duel(duel)["start_by"] == "2027-01-08T19:01:00Z"
    wait(clock, 30)
    assert short.get()["champion"] == "eve"


def test_a_pause_opens_no_duel_and_replays_a_no_show(clock, olga):
    cup = Evening(olga, 4)
    missed = cup.duel_of("p2")
    duelctl("tournament", "pause", cup.id, "--reason", "Fire alarm")
    cup.win("p1")
    wait(clock, 600)
    assert (cup.get()["status"], cup.duel(missed)["status"], cup.duel_of("p2")) == (
        "paused",
        "cancelled",
        missed,
    )
    duelctl("tournament", "resume", cup.id)
    work()
    assert cup.duel_of("p2") != missed
    [paused] = [event["data"] for event in cup.all("ledger") if event["type"] == "tournament_paused"]
    assert paused["note"] == {"reason": "Fire alarm", "by": None}


def test_extending_a_window_saves_a_player_from_a_no_show(clock, olga):
    cup = Evening(olga, 2)
    duelctl("duel", "extend", cup.duel_of("p1"), "--seconds", 60, "--reason", "Flat battery")
    wait(clock, 659)
    assert cup.play_out()["champion"] == "p1"


def test_voiding_gives_the_match_a_fresh_duel_unless_later_play_has_begun(olga):
    cup = Evening(olga, 4)
    [duel] = cup.win("p1")["duels"]
    cup.win("p2")
    final = cup.match_of("p1")
    cup["p2"].start(final["duels"][0])
    with pytest.raises(CommandError, match=final["id"]):
        duelctl("duel", "void", duel, "--reason", "Wrong player")
    duelctl("duel", "void", duel, "--reason", "Wrong player", "--cascade")
    work()
    assert (cup.match_of("p1")["players"], cup["p1"].get("/me")["rating"]) == (["p1", "p4"], 1_500)
    assert olga.get(f"/duels/{final['duels'][0]}/games/p2")["end"] == "voided"
    with pytest.raises(CommandError, match="already cancelled"):
        duelctl("duel", "void", duel, "--reason", "Again")


def test_a_disqualified_players_started_duel_runs_on_for_the_ratings_alone(olga):
    cup = Evening(olga, 4, SWISS)
    duel = cup.duel_of("p1")
    cup["p1"].play(duel)
    duelctl("tournament", "disqualify", cup.id, "p1", "--reason", "Two accounts")
    cup["p3"].give_up(duel)
    work()
    assert cup.all("matches")[0].items() >= {"winner": "p3", "decided_by": "forfeit"}.items()
    assert cup["p1"].get("/me")["rating"] > 1_500
    cup["p1"].post(f"{cup.path}/enter", expect="forbidden")


@pytest.mark.slow
def test_cancelling_voids_every_open_duel(olga):
    cup = Evening(olga, 110)
    cup["p47"].start(cup.duel_of("p47"))
    duelctl("tournament", "cancel", cup.id)
    assert {duel["status"] for duel in olga.all("/duels")} == {"cancelled"}


def test_a_declared_outage_undoes_the_no_shows_it_caused_and_no_others(clock, olga):
    before = Evening(olga, 2, start_seconds=60)
    wait(clock, 120)
    during = Evening(olga, list(before.players.values()), start_seconds=60)
    wait(clock, 120)
    duelctl("outage", "declare", "--from", "2027-01-08T19:02:30Z", "--reason", "Router down")
    work()
    assert (before.get()["status"], during.get()["status"]) == ("finished", "running")
    assert during.play_out()["champion"] == "p1"
    assert duelctl("outage", "list", "--json")[0]["reason"] == "Router down"


def test_a_declared_outage_that_is_refused_changes_nothing(clock, olga):
    cup = Evening(olga, 4, KNOCKOUT, start_seconds=60)
    cup.win("p2")
    cup["p1"].leave(cup.duel_of("p1"))
    wait(clock, 60)
    cup["p1"].start(cup.duel_of("p1"))
    with pytest.raises(CommandError, match="Play has begun"):
        duelctl("outage", "declare", "--from", "2027-01-08T19:00:30Z", "--reason", "Router down")
    assert duelctl("outage", "list", "--json") == []


def test_a_ban_withdraws_the_player_everywhere(olga, ada, bob):
    running, waiting = Evening(olga, [ada, bob]), Evening(olga, [ada], start=False)
    table = ada.open()
    moderation.ban(player=ada.player, by=None)
    assert (running.get()["champion"], waiting.get()["players"]) == ("bob", 0)
    assert running.duel(table)["status"] == "cancelled"
    ada.get("/me", expect="unauthenticated")
