"""Rated duels, by quick match."""


def quick(player, expect=None):
    return player.post("/duels/quick", expect=expect)["id"]


def meet(one, other):
    duel = quick(one)
    assert quick(other) == duel
    return duel


def beat(winner, loser):
    duel = meet(winner, loser)
    winner.play(duel)
    loser.give_up(duel)
    return duel


def ratings(*players):
    return [player.get(f"/players/{player.name}")["rating"] for player in players]
