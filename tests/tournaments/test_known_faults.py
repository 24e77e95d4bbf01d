"""Sixteen cases, most of them faults that users of other tournament software have met."""

from collections import Counter
from functools import partial

import pytest
from django.core.management import CommandError

from duels.models import Outage, Tally
from ledger.rebuild import rebuild
from ledger.verify import verify
from tests.helpers import duelctl
from tests.races.racing import race
from tests.tournaments.evening import Evening, freeze, work
from tests.tournaments.rules.hall import BOTH_ABSENT, DOUBLE, DRAW, KNOCKOUT, LEAGUE, NOTE, SWISS, Hall
from tournaments.rules import commands as c
from tournaments.rules.formats import swiss
from tournaments.services import moderation, progress


def test_01_double_elimination_of_seven():
    hall = Hall(7, DOUBLE).play_out()
    assert len(hall.matches(decided_by="play")) == 12
    assert hall.ranks == {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 5, 7: 7}


def test_02_a_semi_final_with_both_players_absent_still_leaves_a_champion():
    hall = Hall(4, KNOCKOUT)
    hall.finish(hall.match_of(1), BOTH_ABSENT)
    hall.win(3)
    assert (hall.t.status, hall.t.champion) == ("finished", 3)


def test_03_a_player_disqualified_in_the_winners_bracket_is_not_in_the_losers():
    hall = Hall(8, DOUBLE)
    hall.do(c.Disqualify(1, NOTE))
    assert [match.bracket for match in hall.play_out().matches() if 1 in match.players] == ["winners"]


def test_04_reversing_a_semi_final_changes_the_final_and_the_third_place_match(olga):
    cup = Evening(olga, 4, KNOCKOUT | {"third_place": True})
    semi, _ = cup.win("p1"), cup.win("p2")
    old_duels = [match["duels"][0] for match in cup.playing]
    duelctl("tournament", "rule", semi["id"], "--winner", "p4", "--reason", "p1 had help")
    work()
    assert [match["players"] for match in cup.playing] == [["p4", "p2"], ["p1", "p3"]]
    assert [cup.duel(duel)["status"] for duel in old_duels] == ["cancelled"] * 2


def test_05_a_swiss_of_five_gives_one_bye_each_and_no_rematch_or_ends_early():
    hall = Hall(5, SWISS | {"rounds": 5}).play_out()
    assert max(Counter(frozenset(match.players) for match in hall.matches()).values()) == 1
    assert len(hall.matches()) == 3 * len(hall.matches(decided_by="bye")) >= 9


def test_06_two_workers_closing_a_round_at_once_make_one_next_round(committing_db, olga):
    cup = Evening(olga, 4, SWISS)
    cup.win("p1")
    cup.win("p2", then=lambda: None)
    assert race(*[partial(progress.step, cup.id)] * 2, hold=(swiss, "next_round")) == {"ok": 2}
    work()
    assert [match["round"] for match in cup.all("matches")] == [1, 1, 2, 2]
    assert [event["type"] for event in cup.all("ledger")].count("match_made") == 4


def test_07_withdrawing_from_a_swiss_and_returning_earns_nothing_for_the_rounds_missed():
    hall = Hall(8, SWISS | {"rounds": 4})
    hall.win(1)
    hall.withdraw(1)
    hall.play_round()
    hall.play_round()
    hall.do(c.Enter((1,)))
    hall.play_round()
    assert (hall.match_of(1).round, hall.table()[1].halves) == (4, 2)


def test_08_knockout_results_do_not_change_the_finished_group_tables():
    hall = Hall(8, LEAGUE | {"groups": 2, "advance": 2}, KNOCKOUT)
    while len(hall.t.stages) == 1:
        hall.play_round()
    tables = hall.table(1)
    assert hall.play_out(lambda match: (0, 99_000)).table(1) == tables


def test_09_a_roster_with_one_bad_row_enters_nobody_and_names_it(olga, ada, bob, tmp_path):
    cup = Evening(olga, [], start=False)
    (roster := tmp_path / "roster.csv").write_text("username,seed\nada,1\nbob,second\n")
    with pytest.raises(CommandError, match=r"row 3.*'second' is not a seed"):
        duelctl("tournament", "import", cup.id, roster)
    assert cup.all("entries") == []


def test_10_two_players_who_always_draw_still_produce_a_knockout_winner():
    [match] = Hall(2, KNOCKOUT).play_out(lambda match: DRAW).matches()
    assert (len(match.duels), match.winner, match.decided_by) == (4, 1, "seed")


def test_11_everyone_is_still_in_after_the_server_was_down_for_longer_than_a_start_window(clock, olga):
    cup = Evening(olga, 4)
    old_duels = [cup.duel_of("p1"), cup.duel_of("p2")]
    cup["p1"].start(old_duels[0])
    freeze(clock, 1_000)
    assert Outage.objects.count() == 1
    assert [match["players"] for match in cup.playing] == [["p1", "p4"], ["p2", "p3"]]
    assert [cup.duel(duel)["status"] for duel in old_duels] == ["active"] * 2
    assert cup.play_out()["champion"] == "p1"


def test_12_buchholz_and_sonneborn_berger_in_a_swiss_of_three(olga):
    cup = Evening(olga, 3, SWISS | {"rounds": 3})
    cup.play_out()
    table = [
        (s["match_points"], s["tiebreaks"]["buchholz"], s["tiebreaks"]["sonneborn_berger"])
        for s in cup.all("standings")
    ]
    assert table == [(3, 3, 3), (2, 4, 1), (1, 5, 0)]


def test_13_a_swiss_in_which_nobody_starts_ends_after_round_two():
    hall = Hall(4, SWISS | {"rounds": 3, "advance": 2}, KNOCKOUT).play_out(lambda match: BOTH_ABSENT)
    assert (hall.matches()[-1].round, hall.t.champion, len(hall.t.stages)) == (2, None, 1)


def test_14_an_erased_player_is_not_paired_again_and_everything_still_loads(olga):
    cup = Evening(olga, 4, SWISS | {"rounds": 3})
    duel = cup.win("p1")["duels"][0]
    moderation.erase(player=cup["p1"].player, by=None)
    cup.win("p2")
    cup.play_out()
    erased = cup["p1"].player.username
    assert [match["round"] for match in cup.all("matches") if erased in match["players"]] == [1]
    everything = str([cup.all("standings"), cup.all("ledger"), olga.get(f"/duels/{duel}/ledger")])
    assert (erased in everything, "'p1'" in everything, verify().faults) == (True, False, [])


def test_15_two_rated_duels_that_end_at_once_both_count_and_a_void_survives_a_rebuild(
    committing_db, ada, bob, eve
):
    duels = []
    for opponent in (bob, eve):
        duels.append(ada.post("/duels/quick")["id"])
        ada.play(duels[-1])
        opponent.play_hands(opponent.post("/duels/quick")["id"], 1)
    assert race(partial(bob.act, duels[0], "leave"), partial(eve.act, duels[1], "leave")) == {"ok": 2}
    changes = {point["duel"]: point["change"] for point in ada.all("/players/ada/ratings")}
    assert ada.get("/me")["rating"] == 1_500 + sum(changes.values())
    exact = set(ada.player.seats.values_list("mu_change", flat=True))
    assert len(exact) == 2  # the later one started from the rating that the earlier left

    duelctl("duel", "void", duels[0], "--reason", "test")
    assert bob.get("/me")["rating"] == 1_500
    assert ada.get("/me")["rating"] == pytest.approx(1_500 + changes[duels[1]], abs=1)
    tallies = list(Tally.objects.order_by("pk").values())
    Tally.objects.all().delete()
    rebuild()
    assert (list(Tally.objects.order_by("pk").values()), verify().faults) == (tallies, [])


def test_16_a_result_from_while_the_worker_was_stopped_counts_once(clock, olga):
    cup = Evening(olga, 2)
    cup.win("p2", then=lambda: clock.shift(3_600))
    work()
    work()
    assert (cup.get()["champion"], cup["p2"].get("/me")["wins"]) == ("p2", 1)
    assert [event["type"] for event in cup.all("ledger")].count("duel_recorded") == 1
