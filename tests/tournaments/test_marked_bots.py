"""Marked bots in tournaments: a definition's `bots`, which duels are rated, and where the mark shows."""

import pytest

from duels.rules.rater import MAX_MEETINGS
from duels.services import batches
from ledger.verify import verify
from tests.api import Api
from tests.helpers import duelctl, refused
from tests.tournaments.evening import Evening, RatedEvening, wait, work
from tournaments import selectors
from tournaments.exports import files
from tournaments.imports import rosters
from tournaments.models import Slot
from tournaments.services import entries, imports, schedules

ARENA = {"format": "arena", "duration_seconds": 3_600}
ROUND_ROBIN = {"format": "round_robin"}


@pytest.fixture
def hal(db):
    return Api.of("hal", bot=True)


@pytest.fixture
def kit(db):
    return Api.of("kit", bot=True)


@pytest.fixture(params=["deny", "only"])
def policy(request, ada, hal):
    """A value of `bots`, someone whom it admits, and someone whom it does not."""
    return (request.param, ada, hal) if request.param == "deny" else (request.param, hal, ada)


def entered(cup):
    return [entry["player"] for entry in cup.all("entries")]


def import_names(cup, names):
    rows = [rosters.Row(number, name, None) for number, name in enumerate(names, start=1)]
    return imports.import_roster(tournament_id=cup.id, rows=rows, source="r.csv", create=True, by=None)


def test_the_wrong_kind_gets_in_neither_alone_nor_through_an_operator(olga, policy, client):
    bots, right, wrong = policy
    cup = Evening(olga, 0, start=False, bots=bots)
    assert f"bots: {bots}" in wrong.post(f"{cup.path}/enter", expect="forbidden")["detail"]
    olga.post(f"{cup.path}/enter", {"player": wrong.name}, expect="forbidden")
    with refused("invalid_request", f"row 2: {wrong.name} is"):
        import_names(cup, [right.name, wrong.name])
    right.post(f"{cup.path}/enter")
    assert (cup.get()["bots"], entered(cup), verify().faults) == (bots, [right.name], [])
    client.force_login(wrong.player)
    page = client.get(cup.path).text
    assert f"This tournament is for {'people' if bots == 'deny' else 'bots'}" in page
    assert f"{cup.path}/enter" not in page


def test_nor_onto_the_waiting_list_nor_late_into_an_arena(olga, ada, hal, kit):
    full = Evening(olga, [hal, kit], start=False, bots="only", max_players=2, waiting_list=True)
    for cup in (full, Evening(olga, [hal, kit], ARENA, bots="only")):
        ada.post(f"{cup.path}/enter", expect="forbidden")
        assert entered(cup) == ["hal", "kit"]


def test_an_edit_waits_until_the_wrong_kind_has_left_and_they_cannot_return(olga, policy):
    bots, right, wrong = policy
    cup = Evening(olga, [right, wrong], start=False)
    assert wrong.name in olga.patch(cup.path, {"bots": bots}, expect=400)["errors"]["bots"][0]
    wrong.post(f"{cup.path}/withdraw")
    assert olga.patch(cup.path, {"bots": bots})["bots"] == bots
    with refused("forbidden", f"bots: {bots}"):
        entries.reinstate(tournament_id=cup.id, player=wrong.player, by=None)
    assert (entered(cup), verify().faults) == ([right.name], [])


def test_an_edit_looks_at_the_waiting_list_too(olga, ada, bob, hal):
    cup = Evening(olga, [ada, bob, hal], start=False, max_players=2, waiting_list=True)
    assert "hal" in olga.patch(cup.path, {"bots": "deny"}, expect=400)["detail"]
    assert "allow" in olga.patch(cup.path, {"bots": "never"}, expect=400)["detail"]


@pytest.mark.parametrize("batch", [1, 100])
def test_a_roster_makes_no_account_for_a_tournament_of_bots(olga, hal, monkeypatch, batch):
    monkeypatch.setattr(batches, "SIZE", batch)
    cup = Evening(olga, 0, start=False, bots="only")
    with refused("invalid_request", "player create --bot"):
        import_names(cup, ["hal", "newcomer"])
    olga.get("/players/newcomer", expect="not_found")


def test_the_servers_bots_count_as_bots(olga):
    for_people, for_bots = (Evening(olga, 0, start=False, bots=bots) for bots in ("deny", "only"))
    with refused("forbidden", "people only"):
        entries.fill_with_bots(tournament_id=for_people.id, count=1, by=None)
    olga.post(f"{for_people.path}/enter", {"player": "house"}, expect="forbidden")
    entries.fill_with_bots(tournament_id=for_bots.id, count=1, by=None)
    assert (entered(for_people), entered(for_bots)) == ([], ["house~1"])


def test_a_schedule_carries_over_only_those_whom_the_next_run_admits(olga, ada, hal, kit, clock):
    definition = {"stages": [ROUND_ROBIN], "seeding": "entry"}
    timetable = {"name": "Ladder", "cron": "0 * * * *", "opens_minutes": 30, "carry_over": True}
    schedule = schedules.add(fields=timetable | {"tournament": definition})
    wait(clock, 1_800)
    first = Evening.of(olga, Slot.objects.get().tournament, [hal, ada, kit])
    wait(clock, 1_800)
    first.play_out()
    schedules.edit(schedule_id=schedule.id, fields={"tournament": definition | {"bots": "only"}})
    wait(clock, 1_800)
    assert entered(Evening.of(olga, Slot.objects.latest("starts_at").tournament, [])) == ["hal", "kit"]
    season = selectors.season(selectors.schedule(schedule.id))
    assert [(line.player, line.bot) for line in season] == [("hal", True), ("ada", False), ("kit", True)]
    assert verify().faults == []


def test_a_mixed_tournament_rates_like_against_like_and_is_proved(olga, ada, bob, hal, kit, tmp_path):
    cup = RatedEvening(olga, [ada, bob, hal, kit], ROUND_ROBIN)
    cup.play_out()
    duels = [cup.duel(match["duels"][0]) for match in cup.all("matches")]
    assert sorted(sorted(duel["players"]) for duel in duels if duel["rated"]) == [
        ["ada", "bob"],
        ["hal", "kit"],
    ]
    assert [duel["unrated_because"] for duel in duels if not duel["rated"]] == ["bot"] * 4
    duelctl("tournament", "export", cup.id, "--output", proof := tmp_path / "cup.jsonl")
    assert (duelctl("tournament", "verify", proof, "--json")["ok"], verify().faults) == (True, [])


def test_two_bots_in_an_unrated_tournament_are_unrated_because_of_that(olga, hal, kit):
    cup = Evening(olga, [hal, kit], rated=False)
    assert cup.duel(cup.duel_of("hal"))["unrated_because"] == "tournament"


def arena_duel(cup, first, second):
    duel = first.post(f"{cup.path}/play", expect=201)["id"]
    first.give_up(duel)
    second.post(f"{cup.path}/play", expect=200)
    second.play(duel)
    work()
    return cup.duel(duel)


def test_an_arena_rates_bots_however_often_they_meet_and_never_against_a_person(olga, ada, hal, kit, clock):
    cup = Evening(olga, [ada, hal, kit], ARENA)
    assert [arena_duel(cup, *pair)["unrated_because"] for pair in ((ada, hal), (hal, ada))] == ["bot"] * 2
    for _ in range(MAX_MEETINGS + 1):
        assert arena_duel(cup, hal, kit)["rated"]
    assert verify().faults == []


def test_the_mark_shows_in_lists_pages_and_exports(olga, ada, hal, client):
    cup = Evening(olga, [ada, hal], start=False)
    assert [entry["bot"] for entry in cup.all("entries")] == [False, True]
    assert client.get(cup.path).text.count('class="bot-mark"') == 1
    olga.post(f"{cup.path}/start")
    work()
    cup.play_out()
    assert [match["bots"] for match in cup.all("matches")] == [["hal"]]
    assert [line["bot"] for line in cup.all("standings")] == [False, True]
    assert client.get(cup.path).text.count('class="bot-mark"') == 2  # in the bracket, and the standings
    assert "hal (bot)" in files.export(cup.id, "text").content.decode()
    table = files.export(cup.id, "csv").content
    assert [line.split(b",")[-1] for line in table.splitlines()] == [b"bot", b"no", b"yes"]
    assert [row.username for row in rosters.read(table, "standings.csv")] == ["ada", "hal"]
