"""Nothing of a first game, or of the seed, reaches anyone else before the duel is over."""

import re

import pytest
from django.test import Client

from duels.models import Seed
from tests.helpers import duelctl


def everything_seen_by(viewer, duel):
    """Every page and route that could tell of the duel, with its headers."""
    browser = Client()
    if viewer.player:
        browser.force_login(viewer.player)
    api = ["me", "duels", "duels?player=ada", "players/ada", f"duels/{duel}"]
    api += [f"duels/{duel}/{part}" for part in ("ledger", "games/ada", "games/bob")]
    paths = [f"/api/v1/{path}" for path in api]
    paths += ["/admin/", "/admin/duels/duel/", f"/admin/duels/duel/{duel}/change/", "/admin/players/player/"]
    seen = {}
    for path in paths:
        response = browser.get(path)
        seen[path] = re.sub(r'"[A-Za-z0-9]{64}"', "", response.content.decode()), dict(response.headers)
        assert Seed.objects.get(duel=duel).secret not in response.content.decode()
    return seen | {"verify": duelctl("ledger", "verify")}


@pytest.mark.parametrize("viewer", ["anyone", "bob", "eve", "olga"])
def test_what_others_see_does_not_change_while_the_first_game_is_played(clock, ada, bob, viewer, request):
    viewer = request.getfixturevalue(viewer)
    duel = ada.open(against=bob)
    ada.start(duel)
    everything_seen_by(viewer, duel)
    before = everything_seen_by(viewer, duel)
    ada.act(duel, "deal", bets=[1_230, 10, 10])
    assert everything_seen_by(viewer, duel) == before


def test_a_finished_first_game_stays_hidden_and_the_second_is_public(ada, bob, olga, anyone):
    duel = ada.open(against=bob)
    anyone.get(f"/duels/{duel}/games/ada", expect="not_started")
    ada.start(duel)
    ada.act(duel, "deal", bets=[1_230, 0, 0])
    ada.act(duel, "leave")
    bob.start(duel)
    for viewer in (anyone, bob, olga):
        viewer.get(f"/duels/{duel}/games/ada", expect="hidden")
        assert viewer.get(f"/duels/{duel}/games/bob")["step"] == 0
        assert not re.search(r"\b1,?230\b", str(everything_seen_by(viewer, duel)))
    ada.get(f"/duels/{duel}/ledger", expect="hidden")
    assert ada.get(f"/duels/{duel}/games/ada")["end"] == "left"

    bob.act(duel, "leave")
    assert anyone.get(f"/duels/{duel}/games/ada")["hands"][0]["plays"][0]["stake"] == 1_230
