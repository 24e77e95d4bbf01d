"""Waiting lists, entry codes, rating limits and unrated tournaments."""

import json

import pytest

from duels.logbook.models import LogEntry
from ledger.models import Event, Stream
from ledger.verify import verify
from tests.api import Api
from tests.helpers import refused
from tests.tournaments.evening import Evening, in_minutes, wait, work
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE, SWISS
from tournaments import models
from tournaments.rules.definition import HIDDEN_CODE
from tournaments.rules.parsing import parse
from tournaments.services import moderation, schedules

ARENA = {"format": "arena", "duration_seconds": 60}


def statuses(cup):
    return [(entry["player"], entry["status"]) for entry in cup.all("entries")]


def waiting(cup):
    return [name for name, status in statuses(cup) if status == "waiting"]


def test_entries_past_the_last_place_wait_and_move_up_in_order(olga):
    cup = Evening(olga, 6, start=False, max_players=2, waiting_list=True)
    cup["p3"].post(f"{cup.path}/enter")
    assert (cup.get()["players"], cup.get()["waiting"], waiting(cup)) == (2, 4, ["p3", "p4", "p5", "p6"])
    assert cup["p3"].get("/me")["tournaments"] == []
    assert olga.all(f"{cup.path}/entries?limit=3") == cup.all("entries")
    cup["p1"].post(f"{cup.path}/withdraw")
    cup["p1"].post(f"{cup.path}/enter")
    moderation.ban(player=cup["p4"].player, by=None)
    olga.patch(cup.path, {"max_players": 3})
    assert [name for name, _ in statuses(cup)] == ["p2", "p3", "p5", "p6", "p1"]
    assert (waiting(cup), verify().faults) == (["p6", "p1"], [])


def test_at_the_end_of_check_in_free_places_go_to_those_waiting_who_checked_in(olga, clock):
    fields = {"max_players": 2, "waiting_list": True, "starts_at": in_minutes(5), "check_in_minutes": 5}
    cup = Evening(olga, 5, start=False, **fields)
    assert cup["p4"].get("/me")["check_ins"] == [cup.id]
    for name in ("p1", "p5", "p4"):
        cup[name].post(f"{cup.path}/check-in")
    wait(clock, 300)
    assert cup.match_of("p1")["players"] == ["p1", "p4"]


def test_an_entry_code_is_needed_and_is_stored_and_shown_nowhere(olga, ada, bob):
    cup = Evening(olga, 0, start=False, entry_code="Open Sesame")
    for body in (None, {"entry_code": "barley"}, {"entry_code": HIDDEN_CODE}):
        assert "entry_code" in ada.post(f"{cup.path}/enter", body, expect="forbidden")["detail"]
    olga.patch(cup.path, {"name": "Renamed"})
    assert ada.post(f"{cup.path}/enter", {"entry_code": " open sesame"})["has_entry_code"]
    olga.patch(cup.path, {"entry_code": "new sesame"})
    bob.post(f"{cup.path}/enter", {"entry_code": "open sesame"}, expect="forbidden")
    tables = (Event, Stream, LogEntry, models.Tournament, models.EntryCode)
    assert "sesame" not in str([list(table.objects.values()) for table in tables]).lower()
    assert not olga.patch(cup.path, {"entry_code": None})["has_entry_code"]
    bob.post(f"{cup.path}/enter")
    olga.patch(cup.path, {"entry_code": HIDDEN_CODE}, expect="invalid_request")


def test_a_schedule_hands_its_code_to_each_run(ada, clock):
    definition = {"stages": [SWISS], "entry_code": "sesame"}
    id = schedules.add(fields={"name": "Daily", "cron": "0 12 * * *", "tournament": definition}).id
    schedules.edit(schedule_id=id, fields={"name": "Renamed"})
    work()
    path = f"/tournaments/{models.Slot.objects.get().tournament}/enter"
    ada.post(path, expect="forbidden")
    ada.post(path, {"entry_code": "sesame"})
    assert "sesame" not in json.dumps(ada.get(f"/schedules/{id}")) + models.Schedule.objects.get().definition


@pytest.mark.parametrize(("limit", "rating"), [("min_rating", 1_501), ("max_rating", 1_499)])
def test_a_refusal_names_the_rating_limit_and_staff_can_waive_it(olga, ada, limit, rating):
    cup = Evening(olga, 0, start=False, **{limit: rating})
    assert (
        f"{rating} ({limit}), and yours is 1500"
        in ada.post(f"{cup.path}/enter", expect="forbidden")["detail"]
    )
    olga.post(f"{cup.path}/enter", {"player": "ada"})
    olga.patch(cup.path, {limit: 1_500})
    assert Api.of("cleo").post(f"{cup.path}/enter")["players"] == 2


def test_someone_who_returns_to_an_arena_needs_no_code(olga):
    cup = Evening(olga, 1, ARENA, entry_code="sesame")
    for step in ("withdraw", "enter"):
        cup["p1"].post(f"{cup.path}/{step}")
    assert statuses(cup) == [("p1", "entered")]


def test_an_unrated_tournament_changes_no_rating(olga):
    cup = Evening(olga, 2, rated=False)
    cup.play_out()
    arena = Evening(olga, list(cup.players.values()), ARENA, rated=False)
    for api in cup.players.values():
        api.leave(api.post(f"{arena.path}/play")["id"])
    assert [cup["p1"].get("/me")[field] for field in ("wins", "draws", "rated_duels")] == [1, 1, 0]


def test_later_fields_are_an_event_of_their_own_and_survive_an_edit(olga):
    cup = Evening(olga, 0, LEAGUE | {"round_seconds": 60}, start=False, description=" Hello\r\n<b>all</b> ")
    assert olga.patch(cup.path, {"name": "Renamed"})["description"] == "Hello\n<b>all</b>"
    created, options, *_ = cup.all("ledger")
    assert "description" not in created["data"]["definition"]
    assert options["data"] == {
        "options": {"description": "Hello\n<b>all</b>"},
        "stages": [{"round_seconds": 60}],
    }
    assert (olga.patch(cup.path, {"description": None})["description"], verify().faults) == ("", [])


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"stages": [{"format": "arena"}]}, "duration_seconds: Required"),
        ({"stages": [SWISS | {"advance": 2}, ARENA]}, "Only the first stage"),
        ({"stages": [ARENA | {"duels": 2}]}, "duels: The format arena has no use"),
        ({"stages": [ARENA | {"round_seconds": 60}]}, "round_seconds: Only a"),
        ({"stages": [ARENA | {"tiebreaks": ["buchholz"]}]}, "has only these: wins"),
        ({"stages": [SWISS | {"tiebreaks": ["wins", "wins"]}]}, "each once"),
        ({"stages": [SWISS | {"tiebreaks": [["wins"]]}]}, "each once"),
        ({"stages": [SWISS | {"round_seconds": 60, "break_seconds": 5}]}, "Remove one of them"),
        ({"stages": [SWISS | {"grouping": "tiers"}]}, "Only a round_robin stage"),
        ({"stages": [KNOCKOUT | {"final_duels": 3, "advance": 2}, SWISS]}, "stops before its final"),
        ({"min_rating": 1_600, "max_rating": 1_500}, "below the lowest rating"),
        ({"description": "x" * 2_001}, "at most 2,000"),
        ({"description": "\x1b[2J"}, "plain text"),
        ({"timezone": "Mars/Olympus"}, "a zone such as"),
        ({"entry_code": 1234}, "entry_code: Must be text"),
    ],
)
def test_a_bad_field_is_refused_by_name(fields, saying):
    with refused("invalid_request", saying):
        parse({"name": "Cup", "stages": [SWISS]} | fields)
