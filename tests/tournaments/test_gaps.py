"""Time that players could not use is given back, and nothing is voided for it."""

from datetime import datetime, timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone
from msgspec.structs import replace

from duels.models import Gap, Pulse
from duels.services import bots, clocks, uptime
from ledger import store
from ledger.models import Stream
from ledger.verify import verify
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, freeze, wait, work
from tournaments.projections import TOURNAMENTS
from tournaments.rules.events import CheckInExtended

CHECK_IN = {"starts_at": "2027-01-08T19:10:00Z", "check_in_minutes": 5, "start": False}


@pytest.fixture(autouse=True)
def _site_that_is_up(clock, db):
    uptime.beat("web")
    yield
    assert verify().faults == []


def seconds_to(time):
    return (datetime.fromisoformat(time) - timezone.now()).total_seconds()


def game(player, duel):
    return player.get(f"/duels/{duel}/games/{player.name}")


def events_of(cup, kind=object):
    events = [TOURNAMENTS.codec.decode(record.type, record.data) for record in store.read_records(cup.id)]
    return [event for event in events if isinstance(event, kind)]


def while_web_is_down(clock, seconds):
    for _ in range(seconds // 2):
        clock.shift(2)
        uptime.beat("bots")
        work()


def while_the_worker_is_down(clock, seconds):
    """Only the sweep's own worker runs."""
    for _ in range(seconds // 5):
        clock.shift(5)
        uptime.beat("web")
        clocks.sweep()


# Games and start windows


def test_a_freeze_over_the_end_of_a_clock_leaves_the_player_the_time_they_had(clock, olga):
    cup = Evening(olga, 2)
    cup["p2"].leave(duel := cup.duel_of("p1"))
    cup["p1"].start(duel)
    wait(clock, 880)
    freeze(clock, 45)
    assert game(cup["p1"], duel)["seconds_left"] == 20
    cup["p1"].play(duel)
    work()
    assert (cup.get()["champion"], cup.duel(duel)["rated"]) == ("p1", True)
    assert duelctl("outage", "list", "--json") == []


def test_the_time_that_was_left_then_runs_out_as_usual_and_the_duel_counts(clock, olga):
    cup = Evening(olga, 2)
    cup["p2"].play(duel := cup.duel_of("p1"))
    cup["p1"].start(duel)
    wait(clock, 880)
    freeze(clock, 100)
    wait(clock, 19.999)
    assert game(cup["p1"], duel)["end"] is None
    wait(clock, 0.001)
    assert (game(cup["p1"], duel)["end"], cup.duel(duel)["rated"]) == ("timeout", True)
    assert [match["duels"] for match in cup.all("matches")] == [[duel]]


def test_an_action_that_comes_before_the_first_pulse_and_sweep_is_in_time(clock, ada, bob):
    ada.start(duel := ada.open(against=bob))
    wait(clock, 880)
    clock.shift(45)
    assert ada.act(duel, "deal", bets=[10, 0, 0])["seconds_left"] == 20
    uptime.beat("web")
    work()
    assert game(ada, duel)["seconds_left"] == 20


def test_a_stop_of_five_seconds_is_no_gap(clock, ada, bob):
    ada.start(duel := ada.open(against=bob))
    wait(clock, 896)
    freeze(clock, 5)
    assert (game(ada, duel)["end"], Gap.objects.count()) == ("timeout", 0)


def test_a_grace_stops_too(clock, ada, bob):
    ada.start(duel := ada.open(against=bob))
    ada.post(f"/duels/{duel}/away", expect=204)
    wait(clock, 50)
    freeze(clock, 300)
    assert seconds_to(game(ada, duel)["away_until"]) == 10


def test_with_only_the_web_down_nobody_forfeits_and_the_outage_is_listed(clock, olga):
    cup = Evening(olga, 2, start_seconds=60)
    wait(clock, 58)
    while_web_is_down(clock, 90)
    assert "clocks stand still" in duelctl("outage", "list")
    uptime.beat("web")
    work()
    assert seconds_to(cup.duel(cup.duel_of("p1"))["start_by"]) == 2
    [outage] = duelctl("outage", "list", "--json")
    assert (seconds_to(outage["since"]), seconds_to(outage["until"])) == (-90, 0)
    assert cup.play_out()["champion"] == "p1"


def test_a_restart_early_in_a_long_window_voids_nothing_and_rescues_no_no_show(clock, olga):
    cup = Evening(olga, 2, start_seconds=7 * 86_400)
    cup["p2"].play(duel := cup.duel_of("p1"))
    freeze(clock, 70)
    wait(clock, 7 * 86_400)
    assert (cup.duel(duel)["status"], cup.get()["champion"]) == ("finished", "p2")


def test_a_worker_that_was_down_changes_nothing_for_people(clock, olga):
    cup = Evening(olga, 2, start_seconds=60)
    cup["p2"].play(cup.duel_of("p1"))
    while_the_worker_is_down(clock, 100)
    uptime.beat("bots")
    work()
    assert (cup.get()["champion"], duelctl("outage", "list", "--json")) == ("p2", [])


def test_every_duel_of_a_big_round_gets_its_time(clock, olga, monkeypatch):
    monkeypatch.setattr(clocks, "DUELS_GIVEN_PER_BEAT", 3)
    cup = Evening(olga, 16, start_seconds=600)
    freeze(clock, 30)
    assert {seconds_to(cup.duel(match["duels"][0])["start_by"]) for match in cup.playing} == {600}


def test_an_operator_cannot_end_a_clock_at_what_may_be_the_start_of_a_gap(clock, ada, bob):
    ada.start(duel := ada.open(against=bob))
    wait(clock, 898)
    while_web_is_down(clock, 4)
    with pytest.raises(CommandError, match="Try again in a few seconds"):
        duelctl("duel", "extend", duel, "--seconds", "60", "--reason", "Slow")
    while_web_is_down(clock, 4)
    duelctl("duel", "extend", duel, "--seconds", "60", "--reason", "Slow")
    uptime.beat("web")
    work()
    assert game(ada, duel)["seconds_left"] == 62


# Bots


@pytest.mark.parametrize("has_started", [False, True])
def test_a_bots_clocks_stop_while_no_worker_runs(clock, ada, settings, has_started):
    settings.RULES = replace(settings.RULES, game_seconds=60, start_seconds=60)
    ada.leave(duel := ada.post("/duels", {"opponent": "house"}, expect=201)["id"])
    if has_started:
        bots.take_turns()
    while_the_worker_is_down(clock, 200)
    assert ada.get(f"/duels/{duel}")["status"] == "active"
    for _ in range(2):
        bots.take_turns(paced=False)
        clocks.sweep()
    assert ada.get(f"/duels/{duel}/games/house")["end"] in ("completed", "broke")


# Check-in


def test_a_freeze_over_check_in_puts_the_start_off_by_the_time_that_was_lost(clock, olga):
    cup = Evening(olga, 3, **CHECK_IN)
    wait(clock, 200)
    freeze(clock, 392)
    assert (cup.get()["status"], seconds_to(cup.get()["starts_at"])) == ("open", 300)
    cup["p1"].post(f"{cup.path}/check-in")
    wait(clock, 280)
    freeze(clock, 3_600)
    assert seconds_to(cup.get()["starts_at"]) == 20
    cup["p2"].post(f"{cup.path}/check-in")
    wait(clock, 20)
    assert [match["players"] for match in cup.playing] == [["p1", "p2"]]


def test_check_in_does_not_end_while_the_web_is_down(clock, olga):
    cup = Evening(olga, 2, **CHECK_IN)
    wait(clock, 598)
    while_web_is_down(clock, 20)
    uptime.beat("web")
    work()
    assert (cup.get()["status"], seconds_to(cup.get()["starts_at"])) == ("open", 2)
    assert len(events_of(cup, CheckInExtended)) == 1


def test_a_gap_before_check_in_moves_no_start(clock, olga):
    cup = Evening(olga, 2, **CHECK_IN)
    freeze(clock, 300)
    assert cup.get()["starts_at"] == CHECK_IN["starts_at"]


def test_a_start_that_the_worker_finds_in_a_declared_outage_is_put_off_for_a_full_check_in(clock, olga):
    cup = Evening(olga, 2, **CHECK_IN)
    while_the_worker_is_down(clock, 620)
    duelctl("outage", "declare", "--from", "2027-01-08T19:09Z", "--reason", "Router down")
    work()
    assert seconds_to(cup.get()["starts_at"]) == 300


def test_the_audit_names_a_check_in_that_got_more_than_its_gap(clock, olga):
    cup = Evening(olga, 2, **CHECK_IN)
    freeze(clock, 400)
    *before, extended = events_of(cup)
    history = [*before, replace(extended, starts_at=extended.starts_at + timedelta(seconds=1))]
    assert TOURNAMENTS.audit(history, [timezone.now()] * len(history))[0] == len(history)


# Wrong clocks and wrong outages


@pytest.mark.parametrize("notices", [lambda: uptime.beat("web"), clocks.sweep], ids=["web", "sweep"])
def test_a_clock_stepped_forward_and_back_leaves_nothing_in_the_future(clock, olga, ada, bob, notices):
    ada.start(duel := ada.open(against=bob))
    freeze(clock, 3_600)
    assert game(ada, duel)["seconds_left"] == 900
    clock.shift(-3_600)
    notices()
    assert (duelctl("outage", "list", "--json"), Gap.objects.count()) == ([], 0)
    assert {pulse.at for pulse in Pulse.objects.all()} == {timezone.now()}
    cup = Evening(olga, 2, start_seconds=60)
    cup["p2"].play(cup.duel_of("p1"))
    wait(clock, 60)
    assert cup.get()["champion"] == "p2"
    ada.act(duel, "leave")
    bob.start(duel)
    freeze(clock, 100)
    assert game(bob, duel)["seconds_left"] == 900


def test_a_duel_that_opened_while_the_clock_was_ahead_gets_later_gaps_too(clock, ada, bob):
    freeze(clock, 3_600)
    duel = ada.open(against=bob)
    clock.shift(-3_600)
    ada.start(duel)
    freeze(clock, 100)
    assert game(ada, duel)["seconds_left"] == 900


def test_withdrawing_a_recorded_outage_takes_back_no_time(clock, ada, bob):
    ada.start(duel := ada.open(against=bob))
    freeze(clock, 100)
    [outage] = duelctl("outage", "list", "--json")
    assert "0:01:40" in duelctl("outage", "list")
    duelctl("outage", "withdraw", outage["id"], "--reason", "A test of the generator")
    work()
    assert (duelctl("outage", "list", "--json"), game(ada, duel)["seconds_left"]) == ([], 900)
    assert "Withdraw an outage" in duelctl("log")
    with pytest.raises(CommandError, match="There is no outage"):
        duelctl("outage", "withdraw", outage["id"])


@pytest.mark.parametrize(("is_withdrawn", "champion"), [(False, None), (True, "p2")])
def test_a_declared_outage_excuses_a_no_show_until_it_is_withdrawn(clock, olga, is_withdrawn, champion):
    cup = Evening(olga, 2, start_seconds=60)
    cup["p2"].play(cup.duel_of("p1"))
    wait(clock, 30)
    duelctl("outage", "declare", "--from", "2027-01-08T19:00:10Z", "--reason", "Router down")
    if is_withdrawn:
        duelctl("outage", "withdraw", duelctl("outage", "list", "--json")[0]["id"])
    wait(clock, 30)
    assert cup.get()["champion"] == champion


def test_a_declared_outage_reaches_a_duel_that_was_opened_while_the_clock_was_ahead(clock, olga):
    clock.shift(300)
    cup = Evening(olga, 2, start_seconds=60)
    clock.shift(-300)
    cup["p2"].play(cup.duel_of("p1"))
    wait(clock, 60)
    assert cup.get()["champion"] == "p2"
    span = ["--from", "2027-01-08T19:00:10Z", "--to", "2027-01-08T19:00:30Z"]
    duelctl("outage", "declare", *span, "--reason", "Router down")
    assert cup.get()["champion"] is None


# Damage


@pytest.mark.parametrize("ends_first", [False, True])
def test_one_damaged_duel_keeps_no_other_from_its_time_or_its_deadline(clock, ada, bob, ends_first):
    damaged, sound = (ada.open(against=bob) for _ in range(2))
    bob.leave(damaged)
    ada.start(damaged)
    wait(clock, 100)
    ada.start(sound)
    wait(clock, 800 if ends_first else 790)
    state = Stream.objects.get(id=damaged).state
    Stream.objects.filter(id=damaged).update(state="{")
    freeze(clock, 100)
    left = game(ada, sound)["seconds_left"]
    wait(clock, left)
    assert (left, game(ada, sound)["end"]) == (100 if ends_first else 110, "timeout")
    Stream.objects.filter(id=damaged).update(state=state)
