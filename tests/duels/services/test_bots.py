import json
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError

from duels import selectors
from duels.services import bots, seeds
from ledger.verify import verify
from tests.helpers import duelctl, eventually
from tests.tournaments.evening import Evening, wait, work
from tests.tournaments.rules.hall import SWISS


def against_the_house(player):
    return player.post("/duels", {"opponent": "house"}, expect=201)["id"]


def test_the_house_sits_down_at_once_is_marked_and_plays_second_unrated(ada):
    duel = against_the_house(ada)
    assert (
        ada.get(f"/duels/{duel}").items()
        >= {"players": ["ada", "house"], "bots": ["house"], "rated": False}.items()
    )
    assert not bots.take_turns()
    ada.leave(duel)
    bots.take_turns()
    assert len(ada.get(f"/duels/{duel}/games/house")["hands"]) == 1  # a hand at a time, for those who watch
    while bots.take_turns():
        pass
    assert ada.get(f"/duels/{duel}")["status"] == "finished"
    assert {decision["cost"] for decision in ada.get(f"/duels/{duel}/review")["decisions"]} <= {0}
    assert (ada.get("/players/house")["bot"], ada.all("/leaderboard"), verify().faults) == (True, [], [])


def test_the_master_is_a_second_level_whose_bets_the_review_weighs(ada):
    duel = ada.post("/duels", {"opponent": "House~Master"}, expect=201)
    assert (duel["bots"], duel["rated"]) == (["house~master"], False)
    ada.play(duel["id"])
    bots.take_turns(paced=False)
    bets = ada.get(f"/duels/{duel['id']}/review")["bets"]
    assert [(bet["player"], bet["bets"]) for bet in bets[:5]] == [("ada", [10, 0, 0])] * 5
    assert (bets[5]["player"], all(bets[5]["bets"])) == ("house~master", True)  # `house` opens on one box


def test_the_bots_choices_do_not_depend_on_the_first_game(ada, monkeypatch):
    monkeypatch.setattr(seeds.secrets, "token_bytes", bytes)
    monkeypatch.setattr(bots, "_luck", lambda duel_id, bot: 0.5)
    firsts, seconds = set(), set()
    for first_game in (ada.leave, ada.play, lambda duel: ada.play(duel, bet=1_500)):
        duel = against_the_house(ada)
        first_game(duel)
        bots.take_turns(paced=False)
        first, second = selectors.state(duel).games
        firsts.add(first.score)
        seconds.add(second.moves)
    assert (len(firsts), len(seconds)) == (3, 1)


def test_the_bots_bet_differs_from_duel_to_duel(ada):
    duels = [against_the_house(ada) for _ in range(8)]
    for duel in duels:
        ada.leave(duel)
    bots.take_turns()
    assert len({selectors.state(duel).games[1].moves[0] for duel in duels}) > 2


def test_nobody_can_become_the_house(db):
    for arguments in (("link", "house"), ("rename", "house", "casino"), ("erase", "house")):
        with pytest.raises(CommandError, match="own bots"):
            duelctl("player", *arguments)


def test_bots_fill_a_tournament_check_in_and_play_it_unrated(clock, olga, ada):
    cup = Evening(olga, [ada], SWISS, start=False, starts_at="2027-01-08T19:01Z", check_in_minutes=5)
    ada.post(f"{cup.path}/check-in")
    duelctl("tournament", "fill", cup.id, "--bots", 2)
    assert duelctl("tournament", "fill", cup.id, "--bots", 3, "--json")["players"] == 6
    wait(clock, 60)
    while cup.get()["status"] == "running":
        bots.take_turns(paced=False)
        for duel in ada.get("/me")["to_play"]:
            ada.play(duel)
        work()
    assert {match["decided_by"] for match in cup.all("matches")} == {"play"}
    assert ada.all("/leaderboard") == []


@pytest.mark.server
def test_the_house_finishes_its_game_after_a_restart(site):
    [ada] = site.players("ada")
    site.serve()
    duel = against_the_house(ada)
    ada.leave(duel)
    eventually(lambda: ada.get(f"/duels/{duel}")["games"]["house"] != "waiting")
    site.kill()
    assert site.duelctl("duel", "show", duel)["games"]["house"] == "playing"
    site.serve()
    assert eventually(lambda: ada.get(f"/duels/{duel}/games/house")["end"]) in ("completed", "broke")


@pytest.mark.server
def test_the_example_client_plays_the_house(site):
    [ada] = site.players("ada")
    site.serve()
    client = Path(__file__).parents[3] / "docs/examples/bot.py"
    command = [sys.executable, client, site.url, ada.token, "house"]
    printed = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    [duel] = ada.all("/duels")
    assert json.loads(printed.splitlines()[-1]) == duel["result"]
    assert set(duel["games"].values()) == {"finished"}
