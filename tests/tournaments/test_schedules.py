import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from django.core.management import CommandError

from tests.api import Api
from tests.helpers import duelctl, eventually
from tests.races.racing import race
from tests.tournaments.evening import Evening, wait, work
from tests.tournaments.rules.hall import KNOCKOUT
from tournaments.models import Slot
from tournaments.services import schedules

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
HOUR = 3_600
DAILY = {"name": "Daily", "cron": "0 20 * * *", "opens_minutes": 30, "tournament": {"stages": [KNOCKOUT]}}


@pytest.fixture
def saved(tmp_path):
    def save(fields):
        (path := tmp_path / "schedule.json").write_text(json.dumps(fields))
        return path

    return save


@pytest.fixture
def add(clock, db, saved):
    return lambda **fields: duelctl("schedule", "add", saved(DAILY | fields), "--json")["id"]


def starts():
    return sorted(tournament["starts_at"][5:16] for tournament in Api().all("/tournaments"))


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("2027-03-27T12:00Z", ["2027-03-28T01:00:00Z", "2027-03-29T00:30:00Z"]),
        ("2027-10-30T12:00Z", ["2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z"]),
        ("2027-10-31T01:10Z", ["2027-11-01T01:30:00Z", "2027-11-02T01:30:00Z"]),
    ],
)
def test_local_time_is_kept_across_clock_changes(add, after, expected):
    schedule = add(cron="30 2 * * *", timezone="Europe/Rome")
    assert duelctl("schedule", "next", schedule, "--from", after, "--count", 2, "--json") == expected


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"cron": "Fridays"}, "cron"),
        ({"cron": "0 20 30 2 *"}, "cron"),
        ({"timezone": "Rome"}, "timezone"),
        ({"timezone": "../x"}, "timezone"),
        ({"timezone": "Europe"}, "timezone"),
        ({"tournament": {"stages": [{}]}}, r"tournament.stages\[0\].format"),
        ({"tournament": {"stages": [KNOCKOUT], "starts_at": "2027-02-01T00:00Z"}}, "tournament.starts_at"),
        ({"tournament": {"stages": [KNOCKOUT], "check_in_minutes": 31}}, "opens_minutes"),
    ],
)
def test_a_bad_schedule_is_refused_by_name(add, change, field):
    with pytest.raises(CommandError, match=f"^{field}: "):
        add(**change)
    assert duelctl("schedule", "list", "--json") == []


def test_a_slot_opens_on_time_and_is_not_made_again_whatever_happens_to_it(clock, add, saved, anyone):
    schedule = add()
    wait(clock, HOUR / 2 - 1)
    assert starts() == []
    wait(clock, 1)
    [made] = anyone.all("/tournaments")
    assert (made["schedule"], made["name"], made["status"]) == (schedule, "Daily", "open")
    duelctl("tournament", "cancel", made["id"])
    duelctl("schedule", "edit", schedule, saved({"name": "Nightly"}))
    work()
    assert (starts(), anyone.get(f"/schedules/{schedule}")["name"]) == (["01-08T20:00"], "Nightly")


def test_a_slot_that_passed_while_the_system_was_down_is_skipped_and_logged(clock, add, caplog):
    add()
    clock.shift(24.75 * HOUR)
    work()
    assert (starts(), Slot.objects.filter(tournament=None).count()) == (["01-09T20:00"], 1)
    assert "skips its slot at 2027-01-08 20:00" in caplog.text


def test_pausing_and_removing_leave_the_tournaments_already_made(clock, add):
    schedule = add(opens_minutes=60)
    work()
    duelctl("schedule", "pause", schedule)
    wait(clock, 48 * HOUR)
    duelctl("schedule", "resume", schedule)
    work()
    duelctl("schedule", "remove", schedule)
    wait(clock, 24 * HOUR)
    assert starts() == ["01-08T20:00", "01-10T20:00"]


def edit_to(schedule, cron, **options):
    schedules.edit(schedule_id=schedule, fields={"cron": cron}, **options)
    work()


def test_editing_the_time_moves_the_open_run_with_its_entries(clock, add, ada):
    schedule = add(opens_minutes=180)
    work()
    [made] = ada.all("/tournaments")
    ada.post(f"/tournaments/{made['id']}/enter")
    for cron, start in [
        ("0 21 * * *", "01-08T21:00"),
        ("0 20 * * *", "01-08T20:00"),
        ("0 18 * * *", "01-09T18:00"),
    ]:
        edit_to(schedule, cron)
        assert (starts(), ada.get("/me")["tournaments"]) == ([start], [made["id"]])


def test_an_open_run_can_be_left_and_a_second_time_of_day_moves_nothing(clock, add):
    schedule = add(opens_minutes=240)
    work()
    edit_to(schedule, "0 20,21 * * *")
    assert starts() == ["01-08T20:00", "01-08T21:00"]
    edit_to(schedule, "0 22 * * *", move_runs=False)
    assert starts() == ["01-08T20:00", "01-08T21:00", "01-08T22:00"]


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_day_whose_run_was_cancelled_or_has_begun_gets_no_second_one(clock, add, anyone, has_begun):
    schedule = add(opens_minutes=180)
    work()
    if has_begun:
        wait(clock, 1.5 * HOUR)
    else:
        duelctl("tournament", "cancel", anyone.all("/tournaments")[0]["id"])
    edit_to(schedule, "0 21 * * *")
    assert starts() == ["01-08T20:00"]
    assert duelctl("schedule", "next", schedule, "--count", 1, "--json") == ["2027-01-09T21:00:00Z"]


def test_eight_workers_make_one_tournament(committing_db, add):
    add(opens_minutes=60)
    assert race(*[schedules.make_due_tournaments] * 8) == {"ok": 8}
    assert starts() == ["01-08T20:00"]


def play_next(clock, olga, players, seconds_to_start):
    [made] = olga.all("/tournaments?status=open")
    cup = Evening.of(olga, made["id"], players)
    wait(clock, seconds_to_start - 60)
    for player in players if made["check_in_minutes"] else []:
        player.post(f"{cup.path}/check-in")
    wait(clock, 60)
    return cup.play_out()


def test_the_season_table_gives_a_point_for_playing_and_one_for_each_player_below(clock, add, olga):
    schedule = add(opens_minutes=60, tournament={"seeding": "entry", "stages": [KNOCKOUT]})
    players = [Api.of(f"p{seed}") for seed in range(1, 5)]
    work()
    play_next(clock, olga, players, HOUR)
    wait(clock, 23 * HOUR)
    play_next(clock, olga, players[2:], HOUR)
    table = [(s["rank"], s["player"], s["points"]) for s in olga.all(f"/schedules/{schedule}/standings")]
    assert table == [(1, "p1", 4), (2, "p3", 3), (2, "p2", 3), (4, "p4", 2)]
    second_day = duelctl("schedule", "standings", schedule, "--from", "2027-01-09", "--json")
    assert [(line["player"], line["points"]) for line in second_day] == [("p3", 2), ("p4", 1)]


def test_the_weekly_example_runs(clock, olga):
    clock.shift(-HOUR)
    duelctl("schedule", "add", EXAMPLES / "weekly-open.toml")
    work()
    assert play_next(clock, olga, [Api.of(f"p{seed}") for seed in range(1, 7)], HOUR)["champion"] == "p1"


@pytest.mark.slow
@pytest.mark.parametrize("example", ["club-evening.toml", "groups-knockout.json"])
def test_the_other_examples_run(olga, example):
    made = duelctl("tournament", "create", EXAMPLES / example, "--json")
    cup = Evening.of(olga, made["id"], [Api.of(f"p{seed}") for seed in range(1, 9)])
    duelctl("tournament", "start", cup.id)
    work()
    assert cup.play_out()["champion"] == "p1"
    assert "Champion: p1" in duelctl("tournament", "show", cup.id)


@pytest.mark.server
def test_a_real_worker_makes_opens_starts_and_finishes_a_tournament(site, saved):
    ada, bob = site.players("ada", "bob")
    site.serve()
    slot = datetime.now(UTC) + timedelta(seconds=70)  # a whole minute, from 10 to 70 seconds away
    site.duelctl("schedule", "add", saved(DAILY | {"cron": f"{slot.minute} {slot.hour} * * *"}))
    [made] = eventually(lambda: ada.all("/tournaments?status=open"))
    for player in (ada, bob):
        player.post(f"/tournaments/{made['id']}/enter")
    [duel] = eventually(lambda: ada.get("/me")["to_play"], seconds=120)
    ada.play(duel)
    bob.leave(duel)
    assert eventually(lambda: ada.get(f"/tournaments/{made['id']}")["champion"]) == "ada"
    assert len(ada.all("/tournaments")) == 1
