"""Arenas, through the API and the worker."""

import pytest
from django.test import Client
from django.utils import timezone

from duels.models import ArenaSeat
from duels.services import bots, uptime
from ledger.rebuild import rebuild
from ledger.verify import verify
from tests.api import Api
from tests.tournaments.evening import Evening, freeze, in_minutes, wait, work
from tournaments import selectors
from tournaments.services import entries, rulings

HOUR = 3_600
BY = {"by": None, "reason": "A dispute"}


class Arena(Evening):
    def play(self, name, **options):
        return self[name].post(f"{self.path}/play", **options)

    def offer(self, name):
        """A first game that has ended, with the score of leaving."""
        duel = self.play(name, expect=201)["id"]
        self[name].leave(duel)
        return duel

    def answer(self, name):
        """And win."""
        duel = self.play(name, expect=200)
        self[name].play(duel["id"])
        work()
        return duel

    def points(self):
        return {line["player"]: line["match_points"] for line in self.all("standings")}


@pytest.fixture
def arena(olga, clock):
    def start(players=3, *later, fields=None, **stage):
        return Arena(
            olga, players, {"format": "arena", "duration_seconds": HOUR, **stage}, *later, **fields or {}
        )

    yield start
    assert verify().faults == []


def test_it_may_start_empty_and_takes_latecomers(arena, clock, ada, bob):
    cup = arena(0, fields={"start": False, "starts_at": in_minutes(1)})
    wait(clock, 61)
    assert (cup.get()["status"], cup.get()["ends_at"]) == ("running", "2027-01-08T20:01:00Z")
    ada.post(f"{cup.path}/play", expect="forbidden")
    for api in (ada, bob):
        api.post(f"{cup.path}/enter")
        cup.players[api.name] = api
    cup.offer("ada")
    cup.answer("bob")
    assert cup.points() == {"bob": 1, "ada": 0}


def test_an_arena_that_nobody_played_ends_with_no_champion(arena, clock):
    cups = [arena(0), arena(1)]
    wait(clock, HOUR)
    assert [(cup.get()["status"], cup.get()["champion"]) for cup in cups] == [("finished", None)] * 2


def test_play_gives_the_same_duel_until_my_game_is_over(arena):
    cup = arena()
    duel = cup.play("p1", expect=201)
    assert (duel["players"], duel["arena"], duel["start_by"]) == (["p1"], True, "2027-01-08T19:10:00Z")
    assert cup.play("p1", expect=200) == duel
    assert cup["p1"].get("/me")["to_play"] == [duel["id"]]
    cup["p1"].start(duel["id"])
    assert cup.play("p1", expect=200)["id"] == duel["id"]
    assert cup.play("p2", expect=201)["id"] != duel["id"], "a game under way cannot be answered"


def test_an_answered_duel_is_a_match_at_once(arena):
    cup = arena()
    duel = cup.offer("p1")
    assert cup.play("p2")["players"] == ["p1", "p2"]
    assert cup["p2"].get("/me")["to_play"] == [duel]
    work()
    [match] = cup.all("matches")
    assert (match["status"], match["players"], match["duels"]) == ("playing", ["p1", "p2"], [duel])
    cup["p2"].get(f"/duels/{duel}/games/p1", expect="hidden")
    cup["p2"].leave(duel)
    work()
    assert (cup.points(), cup.duel(duel)["rated"]) == ({"p1": 0.5, "p2": 0.5, "p3": 0}, True)


def test_a_fourth_first_game_must_wait_for_an_answer(arena):
    cup = arena()
    for _ in range(3):
        cup.offer("p1")
    cup.play("p1", expect="too_many_duels")
    cup.play("p2")
    cup.play("p1", expect=201)


def test_the_last_opponent_comes_again_only_if_there_is_no_other(arena, clock):
    cup = arena()
    third = cup.play("p3")["id"]
    for _ in range(3):
        wait(clock, 1)
        cup.offer("p1")
    met = [cup.answer("p2")["players"][0]]
    cup["p3"].leave(third)
    for _ in range(3):
        wait(clock, 1)
        met.append(cup.answer("p2")["players"][0])
    assert met == ["p1", "p3", "p1", "p1"]


@pytest.mark.parametrize(("seconds_older", "chosen"), [(30, "p3"), (200, "p1")])
def test_the_closest_in_points_is_chosen_unless_another_has_waited_long(arena, clock, seconds_older, chosen):
    cup = arena(4)
    cup.offer("p2")
    cup.answer("p1")
    far = cup.play("p1")["id"]
    wait(clock, seconds_older)
    cup.offer("p3")
    cup["p1"].leave(far)
    assert cup.play("p4")["players"] == [chosen, "p4"]


def test_an_unanswered_duel_appears_to_nobody_else(arena, olga, anyone):
    cup = arena()
    before = selectors.lobby_stamp(), olga.get(f"{cup.path}/ledger"), cup.all("standings")
    duel = cup.offer("p1")
    work()
    assert (selectors.lobby_stamp(), olga.get(f"{cup.path}/ledger"), cup.all("standings")) == before
    for api in (cup["p2"], olga, anyone):
        assert [api.all(f"/duels{query}") for query in ("", "?status=open", "?player=p1")] == [[]] * 3
        for route in ("", "/live", "/games/p1"):
            api.get(f"/duels/{duel}{route}", expect="not_found")
    cup["p2"].post(f"/duels/{duel}/join", expect="seat_taken")
    cup["p1"].post(f"/duels/{duel}/cancel", expect="wrong_status")
    assert cup["p2"].post("/duels/quick")["id"] != duel
    assert cup["p1"].get(f"/duels/{duel}")["status"] == "open"
    staff = Client()
    staff.force_login(olga.player)
    for path in ("/", "/duels?status=open", "/players/p1", cup.path, "/admin/", "/admin/duels/duel/"):
        assert duel not in staff.get(path).text, path
    assert staff.get(f"/duels/{duel}").status_code == 404


def test_a_first_game_stays_answerable_after_its_player_has_left_and_the_arena_has_ended(arena, clock):
    cup = arena()
    cup.offer("p1")
    cup["p1"].post(f"{cup.path}/withdraw")
    wait(clock, HOUR + 599)
    Api.of("late").post(f"{cup.path}/enter", expect="wrong_status")
    duel = cup.play("p2", expect=200)["id"]
    cup.play("p3", expect="wrong_status")
    wait(clock, 599)
    assert cup.get()["status"] == "running"
    cup["p2"].play(duel)
    work()
    assert (cup.get()["champion"], cup.all("matches")[0]["decided_by"]) == ("p2", "play")


def test_a_game_under_way_at_the_end_is_finished_and_answered(arena, clock):
    cup = arena()
    wait(clock, HOUR - 1)
    cup["p1"].start(duel := cup.play("p1")["id"])
    wait(clock, 800)
    cup["p1"].act(duel, "leave")
    wait(clock, 599)
    assert cup.answer("p2")["id"] == duel
    assert cup.get()["champion"] == "p2"


def test_one_that_nobody_answered_counts_for_nothing(arena, clock, anyone):
    cup = arena()
    duel = cup.offer("p1")
    wait(clock, HOUR + 600)
    assert (cup.get()["status"], cup.all("matches"), anyone.all("/duels")) == ("finished", [], [])
    assert cup["p1"].get(f"/duels/{duel}")["cancellation"]["cause"] == "expired"
    assert duel not in Client().get("/players/p1").text


def test_a_first_game_that_is_never_started_lapses(arena, clock):
    cup = arena()
    duel = cup.play("p1")["id"]
    clock.shift(600)
    assert cup.play("p1", expect=201)["id"] != duel


def test_a_second_seat_that_is_not_started_loses_however_often(arena, clock):
    cup = arena()
    for _ in range(2):
        cup.offer("p1")
        cup.play("p2")
        wait(clock, 600)
    assert cup.points() == {"p1": 2, "p2": 0, "p3": 0}
    cup.play("p2", expect=201)


def test_leaving_and_coming_back_keeps_the_record_and_a_leader_who_leaves_still_wins(arena, clock):
    cup = arena()
    cup.offer("p1")
    cup.answer("p2")
    for step in ("withdraw", "enter", "withdraw"):
        cup["p2"].post(f"{cup.path}/{step}")
        assert cup.points()["p2"] == 1
    cup.play("p2", expect="forbidden")
    wait(clock, HOUR)
    assert cup.get()["champion"] == "p2"


def test_max_duels_counts_first_games_that_wait(arena):
    cup = arena(max_duels=2)
    cup.offer("p1")
    cup.answer("p2")
    cup.offer("p1")
    assert "allows: 2" in cup.play("p1", expect="too_many_duels")["detail"]
    cup.answer("p2")
    cup.offer("p3")
    cup.play("p2", expect="too_many_duels")


def test_the_best_go_on_to_the_next_stage(arena, clock):
    cup = arena(3, {"format": "single_elimination"}, advance=2)
    cup.offer("p2")
    cup.answer("p3")
    wait(clock, HOUR)
    assert cup.match_of("p3")["players"] == ["p3", "p2"]
    cup.play("p3", expect="wrong_status")
    assert cup.play_out()["champion"] == "p2"


def test_a_gap_moves_the_end_only_if_it_covers_it(arena, clock):
    cup = arena()
    freeze(clock, 1_000)
    duel = cup.offer("p1")
    assert cup.get()["ends_at"] == "2027-01-08T20:00:00Z"
    wait(clock, HOUR - 1_000 - 60)
    uptime.beat("web")
    clock.shift(1_200)
    uptime.beat("web")
    cup.offer("p1")  # before the worker is back
    work()
    assert (cup.get()["ends_at"], timezone.now().minute) == ("2027-01-08T20:20:00Z", 19)
    assert cup["p1"].get(f"/duels/{duel}")["closes_at"] == "2027-01-08T20:30:00Z"


def test_a_first_game_that_spans_such_a_gap_stays_answerable_until_after_the_new_end(arena, clock):
    cup = arena()
    wait(clock, HOUR - 300)
    cup["p1"].start(duel := cup.play("p1")["id"])
    uptime.beat("web")
    clock.shift(400)
    uptime.beat("web")
    clock.shift(1)
    cup["p1"].act(duel, "leave")  # before the sweep is back
    work()
    wait(clock, 299 + 599)
    assert cup.answer("p2")["id"] == duel


@pytest.mark.parametrize("when", ["playing", "finished", "closed"])
def test_a_voided_duel_counts_for_nothing_and_is_not_replayed(arena, clock, when):
    cup = arena()
    duel = cup.offer("p1")
    cup.play("p2") if when == "playing" else cup.answer("p2")
    wait(clock, HOUR if when == "closed" else 1)
    rulings.void_duel(duel_id=duel, **BY)
    wait(clock, HOUR)
    [match] = cup.all("matches")
    assert (match["status"], match["duels"]) == ("cancelled", [duel])
    assert (cup.get()["status"], cup.get()["champion"]) == ("finished", None)
    assert {(x["wins"], x["draws"], x["losses"]) for x in cup.all("standings")} == {(0, 0, 0)}


def test_a_ruling_and_a_disqualification_change_the_table(arena, clock):
    cup = arena()
    cup.offer("p1")
    cup.answer("p2")
    cup["p1"].post(f"{cup.path}/withdraw")
    wait(clock, HOUR)
    rulings.rule(match_id=cup.all("matches")[0]["id"], winner=cup["p1"].player, **BY)
    assert cup.get()["champion"] == "p1"
    entries.disqualify(tournament_id=cup.id, player=cup["p1"].player, **BY)
    assert cup.get()["champion"] == "p2"


def test_a_pause_gives_no_seat_and_cancelling_voids_every_duel(arena):
    cup = arena()
    duels = {cup.offer("p1"): "p1", cup.offer("p1"): "p1"}
    cup.play("p2")
    rulings.pause(tournament_id=cup.id, **BY)
    cup.play("p3", expect="wrong_status")
    rulings.cancel(tournament_id=cup.id, **BY)
    assert {cup["p1"].get(f"/duels/{duel}")["status"] for duel in duels} == {"cancelled"}
    assert selectors.row(cup.id).due_at is None


def test_bots_rehearse_it_and_their_duels_are_unrated(arena, clock):
    cup = arena(1, duration_seconds=60)
    mine = cup.offer("p1")
    entries.fill_with_bots(tournament_id=cup.id, count=2, by=None)
    for _ in range(8):
        wait(clock, 10)
        while bots.take_turns(paced=False):
            pass
    wait(clock, 600)
    assert (cup.get()["status"], cup.duel(mine)["status"]) == ("finished", "finished")
    matches = cup.all("matches")
    assert len(matches) > 3
    assert not any(cup.duel(match["duels"][0])["rated"] for match in matches)


def test_a_wrong_mark_is_found_and_rebuilt(arena):
    cup = arena()
    cup.offer("p1")
    cup.answer("p2")
    ArenaSeat.objects.update(in_match=False)
    assert "has its match" in str(verify().faults[0])
    rebuild()


def test_another_format_has_no_play(olga):
    cup = Arena(olga, 2)
    assert "no arena" in cup.play("p1", expect="wrong_status")["detail"]
