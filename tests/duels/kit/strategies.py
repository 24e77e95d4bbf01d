"""The text of strategy files."""


def flat(bet=500, before=""):
    """It hits below 17. `bet` is an expression, and `before` a statement that runs at each move."""
    return f"""\
import os, random, sys

def choose(game):
    {before}
    if game["phase"] == "betting":
        return {{"action": "deal", "bets": [min({bet}, game["points"] // 10 * 10), 0, 0]}}
    if game["phase"] == "insurance":
        return {{"action": "decline"}}
    hand = game["hands"][-1]
    return {{"action": "hit" if hand["plays"][hand["active"]]["total"] < 17 else "stand"}}
"""
