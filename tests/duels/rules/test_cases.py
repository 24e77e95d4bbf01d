"""Worked games and shuffles, computed by a separate model of the rules."""

import json
from pathlib import Path

import pytest

from duels.rules.shoe import SeededDeal, Shoe, commitment
from tests.duels.rules.table import FixedDeal, Solo
from tests.helpers import refused


def cases(name):
    return [json.loads(line) for line in (Path(__file__).parent / "cases" / name).read_text().splitlines()]


def play(deal, actions):
    solo = Solo(deal)
    for body in actions:
        if body["action"] == "timeout":
            solo.time_out()
        elif "refused" in body:
            with refused(body["refused"]):
                solo.act(body["action"], body.get("bets"))
        else:
            solo.act(body["action"], body.get("bets"))
    game = solo.game
    hands = [
        {
            "dealer": list(hand.dealer),
            "plays": [
                {"box": play.box, "stake": play.stake, "cards": list(play.cards), "outcome": play.outcome}
                for play in hand.plays
            ],
        }
        for hand in game.hands
    ]
    return {name: getattr(game, name) for name in ("phase", "points", "end", "penalty", "score")} | {
        "hands": hands
    }


@pytest.mark.parametrize("case", cases("shoes.jsonl"))
def test_a_shoe_follows_from_its_seeds(case):
    seed = bytes.fromhex(case["server_seed"])
    shoe = Shoe(seed, case["client_seed"], case["hand"])
    assert " ".join(shoe.at(position) for position in range(312)) == case["cards"]
    assert commitment(seed) == case["commitment"]


@pytest.mark.parametrize("case", cases("worked_games.jsonl"), ids=lambda case: case["name"])
def test_worked_game(case):
    assert play(FixedDeal(case["lanes"]), case["actions"]) == case["expect"]


@pytest.mark.parametrize("case", cases("seeded_games.jsonl"))
def test_seeded_game(case):
    deal = SeededDeal(bytes.fromhex(case["server_seed"]), case["client_seed"])
    assert play(deal, case["actions"]) == case["expect"]
