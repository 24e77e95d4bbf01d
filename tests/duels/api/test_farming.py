from functools import partial

from ledger.verify import verify
from tests.api import Api
from tests.duels.quick import beat, meet, ratings
from tests.helpers import duelctl
from tests.races.racing import race
from tests.tournaments.evening import RatedEvening, work

ARENA = {"format": "arena", "duration_seconds": 3_600}


def cause(duel):
    return Api().get(f"/duels/{duel}")["unrated_because"]


def test_a_pairs_fourth_duel_in_24_hours_is_unrated(clock, ada, bob, eve):
    for winner, loser in [(ada, bob), (bob, ada), (ada, bob)]:
        assert cause(beat(winner, loser)) is None
        clock.shift(3_600)
    before = ratings(ada, bob)
    clock.shift(21 * 3_600 - 1)
    assert (cause(fourth := beat(ada, bob)), ratings(ada, bob)) == ("repeat", before)
    assert "met too often" in duelctl("duel", "show", fourth)
    assert cause(beat(ada, eve)) is None
    clock.shift(1)
    assert [cause(beat(ada, bob)) for _ in range(2)] == [None, "repeat"]
    assert verify().faults == []


def test_the_players_know_before_they_play_and_that_stands(clock, ada, bob):
    for _ in range(3):
        beat(ada, bob)
    clock.shift(86_000)
    duel = meet(ada, bob)
    assert (ada.get(f"/duels/{duel}")["rated"], cause(duel), verify().faults) == (False, "repeat", [])
    clock.shift(1_000)
    ada.play(duel), bob.give_up(duel)
    assert (cause(duel), ada.get("/me")["rated_duels"], verify().faults) == ("repeat", 3, [])


def test_seats_taken_beforehand_and_ended_at_once_do_not_get_round_it(committing_db, ada, bob):
    duels = []
    for _ in range(5):
        duels.append(meet(ada, bob))
        ada.play(duels[-1]), bob.play_hands(duels[-1], 1)
    assert race(*(partial(bob.act, duel, "leave") for duel in duels)) == {"ok": 5}
    assert sorted(cause(duel) or "rated" for duel in duels) == ["rated"] * 3 + ["repeat"] * 2
    assert (ada.get("/me")["opponents"], verify().faults) == (1, [])


def test_a_voided_duel_does_not_count_toward_the_limit(ada, bob):
    duels = [beat(ada, bob) for _ in range(3)]
    duelctl("duel", "void", duels[0], "--reason", "Test")
    assert [cause(beat(ada, bob)) for _ in range(2)] == [None, "repeat"]
    assert verify().faults == []


def test_arenas_share_the_limit_with_quick_match_and_brackets_have_none(olga, ada, bob):
    beat(ada, bob), beat(ada, bob)
    RatedEvening(olga, [ada, bob]).play_out()
    arena, causes = RatedEvening(olga, [ada, bob], ARENA), []
    for _ in range(2):
        ada.play(duel := ada.post(f"{arena.path}/play")["id"])
        assert bob.post(f"{arena.path}/play")["id"] == duel
        bob.give_up(duel)
        work()
        causes.append(cause(duel))
    RatedEvening(olga, [ada, bob]).play_out()
    assert (causes, ada.get("/me")["rated_duels"], verify().faults) == ([None, "repeat"], 5, [])


def test_a_win_over_someone_who_settled_no_hand_earns_nothing_but_they_lose(ada, bob):
    duel = meet(ada, bob)
    ada.play(duel), bob.leave(duel)
    assert ratings(ada, bob) == [1_500, 1_487]
    assert ada.get("/me").items() >= {"wins": 1, "rated_duels": 0, "opponents": 0, "deviation": 100}.items()
    assert ada.get(f"/duels/{duel}").items() >= {"rated": True, "unearned": ["ada"]}.items()
    assert verify().faults == []


def test_nor_does_a_draw_with_a_stronger_player_who_settled_none(ada, bob, eve):
    beat(ada, eve), beat(ada, eve)
    [before] = ratings(ada)
    duel = meet(ada, bob)
    ada.leave(duel), bob.leave(duel)
    assert (ratings(ada)[0] < before, bob.get("/me")["rated_duels"]) == (True, 0)


def test_the_leaderboards_page_ranks_those_who_have_met_three_opponents(client, ada, bob, eve):
    def listed(query=""):
        return [profile["username"] for profile in eve.all(f"/leaderboard?limit=1{query}")]

    for loser in (bob, bob, bob, eve):
        beat(ada, loser)
    assert (listed("&established=true"), "/players/ada" in client.get("/leaderboard").text) == ([], False)
    third = beat(ada, Api.of("kim"))
    page, whole = client.get("/leaderboard").text, client.get("/leaderboard?show=all").text
    assert ("/players/ada" in page, "/players/bob" in page, "/players/bob" in whole) == (True, False, True)
    assert (listed("&established=true"), len(listed())) == (["ada"], 4)
    duelctl("duel", "void", third, "--reason", "Test")
    assert (listed("&established=true"), verify().faults) == ([], [])
    eve.get("/leaderboard?established=maybe", expect="invalid_request")
