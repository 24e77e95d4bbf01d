from ledger.verify import verify
from tests.tournaments.evening import KNOCKOUT, Evening, wait


def test_a_knockout_runs_to_its_champion_with_nobody_typing_a_result(olga):
    cup = Evening(olga, 5)
    assert cup["p5"].get("/me")["tournaments"] == [cup.id]
    assert cup.duel(cup.duel_of("p5"))["tournament"] == cup.id
    assert cup.play_out().items() >= {"status": "finished", "champion": "p1", "players": 5}.items()
    assert [(s["rank"], s["player"], s["wins"]) for s in cup.all("standings")][:2] == [
        (1, "p1", 2),
        (2, "p2", 1),
    ]
    assert [m["decided_by"] for m in cup.all("matches?limit=2")] == ["bye", "play", "bye", "bye"] + [
        "play"
    ] * 3
    assert cup["p5"].get("/me")["tournaments"] == []
    events = cup.all("ledger?limit=7")
    assert [event["version"] for event in events] == list(range(1, len(events) + 1))
    assert events[-1]["type"] == "tournament_finished"
    names = olga.get(f"{cup.path}/ledger")["players"]
    assert (names[str(events[0]["data"]["by"])], names[str(events[-1]["data"]["champion"])]) == ("olga", "p1")
    assert verify().faults == []


def test_only_staff_create_start_or_enter_others(olga, ada, bob, anyone):
    definition = {"name": "Cup", "stages": [KNOCKOUT]}
    anyone.post("/tournaments", definition, expect="unauthenticated")
    ada.post("/tournaments", definition, expect="forbidden")
    cup = Evening(olga, [ada], start=False)
    ada.post(f"{cup.path}/enter", {"player": "bob"}, expect="forbidden")
    assert olga.post(f"{cup.path}/enter", {"player": "bob"})["players"] == 2
    ada.post(f"{cup.path}/start", expect="forbidden")


def test_repeating_an_entry_start_or_withdrawal_changes_nothing(olga):
    cup = Evening(olga, 4)
    cup["p4"].post(f"{cup.path}/withdraw")
    events = cup.all("ledger")
    cup["p1"].post(f"{cup.path}/enter")
    olga.post(f"{cup.path}/start")
    cup["p4"].post(f"{cup.path}/withdraw")
    assert cup.all("ledger") == events


def test_entries_are_refused_when_full_or_started(olga, ada):
    cup = Evening(olga, 2, start=False, max_players=2)
    ada.post(f"{cup.path}/enter", expect="tournament_full")
    cup["p2"].post(f"{cup.path}/withdraw")
    olga.post(f"{cup.path}/start", expect="wrong_status")
    ada.post(f"{cup.path}/enter")
    olga.post(f"{cup.path}/start")
    cup["p2"].post(f"{cup.path}/enter", expect="wrong_status")
    assert [(entry["player"], entry["seed"]) for entry in cup.all("entries")] == [("p1", 1), ("ada", 2)]


def test_its_duels_take_its_own_clocks(clock, olga):
    cup = Evening(olga, 2, start_seconds=180, rules={"game_seconds": 300})
    duel = cup.duel(cup.duel_of("p1"))
    assert (duel["start_by"], duel["rules"]["game_seconds"]) == ("2027-01-08T19:03:00Z", 300)
    cup["p2"].leave(duel["id"])
    wait(clock, 179)
    assert cup.get()["status"] == "running"


def test_the_list_is_filtered_by_status(olga, anyone):
    running, waiting = Evening(olga, 2), Evening(olga, [], start=False)
    assert [t["id"] for t in anyone.all("/tournaments?limit=1")] == [waiting.id, running.id]
    assert [t["id"] for t in anyone.all("/tournaments?status=running")] == [running.id]
    anyone.get("/tournaments?status=over", expect="invalid_request")
