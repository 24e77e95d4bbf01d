import hashlib
import json

from msgspec.structs import replace

from duels.models import Seed
from duels.rules.shoe import Shoe


def test_a_duel_is_played_to_a_result_that_counts_in_both_profiles(ada, bob, anyone):
    duel = ada.open(against=bob)
    score = ada.play(duel)["score"]
    bob.leave(duel)
    assert anyone.get(f"/duels/{duel}")["result"] == {"winner": "ada", "scores": {"ada": score, "bob": 5_000}}
    tallies = [anyone.get(f"/players/{name}") for name in ("ada", "bob")]
    assert [(t["wins"], t["draws"], t["losses"]) for t in tallies] == [(1, 0, 0), (0, 0, 1)]
    assert not Seed.objects.exists()


def test_equal_play_is_a_draw(ada, bob):
    duel = ada.open(against=bob)
    assert ada.play(duel, bet=250)["hands"] == bob.play(duel, bet=250)["hands"]
    assert ada.get(f"/duels/{duel}")["result"]["winner"] is None
    assert ada.get("/me")["draws"] == 1


def test_a_game_starts_with_its_own_clock_and_starting_again_changes_nothing(clock, ada):
    duel = ada.open()
    game = ada.start(duel)
    assert (game["step"], game["points"], game["legal"]) == (0, 10_000, ["deal", "leave"])
    assert (game["deadline"], game["seconds_left"]) == ("2027-01-08T19:15:00Z", 900)
    clock.shift(27)
    assert ada.start(duel) == game | {"seconds_left": 873}


def test_a_retry_is_answered_even_if_its_action_ended_the_game(ada):
    duel = ada.open()
    ada.start(duel)
    assert ada.act(duel, "leave", step=0) == ada.act(duel, "leave", step=0)


def test_a_stale_step_comes_with_the_game(clock, ada):
    duel = ada.open()
    ada.start(duel)
    game = ada.act(duel, "deal", bets=[10, 0, 0], step=0)
    assert ada.act(duel, "deal", bets=[20, 0, 0], step=0, expect="stale_step")["game"] == game


def test_refusals_come_in_the_documented_order(ada, bob, eve, settings):
    settings.RULES = replace(settings.RULES, starting_points=100)
    duel = ada.open(against=bob)
    eve.act(duel, "fold", step=9, expect="invalid_request")
    eve.act(duel, "hit", step=9, expect="forbidden")
    ada.act(duel, "hit", step=9, expect="not_started")
    ada.start(duel)
    bob.start(duel, expect="not_your_turn")
    ada.act(duel, "hit", step=9, expect="stale_step")
    ada.act(duel, "hit", expect="illegal_action")
    ada.act(duel, "deal", bets=[105, 0, 0], expect="invalid_bet")
    ada.act(duel, "deal", bets=[110, 0, 0], expect="insufficient_points")
    ada.act(duel, "leave")
    ada.act(duel, "hit", step=9, expect="stale_step")
    ada.act(duel, "hit", expect="game_over")


def test_a_late_action_is_refused_and_the_ending_is_kept_with_no_worker(clock, ada):
    duel = ada.open()
    ada.start(duel)
    clock.shift(900)
    ada.act(duel, "deal", bets=[10, 0, 0], expect="game_over")
    game = ada.get(f"/duels/{duel}/games/ada")
    assert (game["end"], game["penalty"], game["score"], game["legal"]) == ("timeout", 5_000, 5_000, [])


def test_a_change_of_settings_never_touches_an_existing_duel(clock, ada, settings):
    duel = ada.open()
    settings.RULES = replace(settings.RULES, game_seconds=5)
    assert ada.start(duel)["seconds_left"] == 900


def test_the_ledger_proves_the_duel_to_an_outsider(ada, bob, anyone):
    duel = ada.open(against=bob)
    ada.start(duel, body={"client_seed": "my own"})
    game = ada.play(duel)
    bob.leave(duel)
    ledger, over = anyone.get(f"/duels/{duel}/ledger"), anyone.get(f"/duels/{duel}")
    assert ledger["players"] == {str(ada.player.pk): "ada", str(bob.player.pk): "bob"}

    previous = ""
    for version, event in enumerate(ledger["events"], start=1):
        fields = {name: value for name, value in event.items() if name != "hash"}
        text = json.dumps(fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        previous = hashlib.sha256((previous + text).encode()).hexdigest()
        assert (event["version"], event["hash"]) == (version, previous)

    def data(type):
        return [event["data"] for event in ledger["events"] if event["type"] == type]

    seed = bytes.fromhex(over["server_seed"])
    assert hashlib.sha256(seed).hexdigest() == over["commitment"]
    assert game["hands"][0]["dealer"]["cards"][0] == Shoe(seed, "my own", 1).at(0)
    cards = sum(len(hand["dealer"]["cards"]) + len(hand["plays"][0]["cards"]) for hand in game["hands"])
    assert len(data("card_dealt")) == cards
    assert [(bet["hand"], bet["amount"], bet["kind"]) for bet in data("bet_placed")] == [
        (hand, 10, "bet") for hand in range(1, 6)
    ]
    assert data("penalty_applied") == [{"player": bob.player.pk, "unplayed": 5, "amount": 5_000}]


def test_a_closed_window_ends_the_game_after_the_grace_unless_a_page_returns(clock, ada):
    duel = ada.open()
    ada.post(f"/duels/{duel}/away", expect="not_started")
    ada.start(duel)
    ada.post(f"/duels/{duel}/away", expect=204)
    assert ada.get(f"/duels/{duel}/games/ada")["away_until"] == "2027-01-08T19:01:00Z"
    assert ada.start(duel)["away_until"] is None
    ada.post(f"/duels/{duel}/away", expect=204)
    clock.shift(60)
    assert (ada.start(duel)["end"], ada.start(duel)["score"]) == ("left", 5_000)


def test_a_game_says_what_leaving_would_score(ada):
    duel = ada.open()
    ada.start(duel)
    promised = ada.act(duel, "deal", bets=[500, 0, 10])["score_if_left"]
    assert ada.act(duel, "leave")["score"] == promised


def test_the_replay_has_each_step_once_the_duel_is_over(ada, bob):
    duel = ada.open(against=bob)
    last = ada.play(duel)
    bob.get(f"/duels/{duel}/replay", expect="hidden")
    bob.leave(duel)
    hers, his = bob.get(f"/duels/{duel}/replay")["games"]
    assert ([game["step"] for game in hers], hers[-1]) == (list(range(last["step"] + 1)), last)
    assert [game["phase"] for game in his] == ["betting", "finished"]
