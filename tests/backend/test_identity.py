from urllib.parse import quote

import pytest

from duels.players import tokens
from duels.web.live import sign_ins
from tests.api import Api
from tests.helpers import duelctl
from tests.server import PASSWORD
from tests.tournaments.evening import Evening, in_minutes

ODD_ID = "auth0|123 +é/&?"


def holding(answer):
    return Api(answer["username"], answer["token"])


def test_an_operator_makes_and_finds_an_account_by_its_external_id(olga, anyone, settings):
    settings.SIGNUP_OPEN = False
    nina = holding(olga.post("/players", {"username": "nina", "external_id": ODD_ID}, expect=201))
    olga.post("/players", {"username": "other", "external_id": ODD_ID}, expect="external_id_taken")
    olga.post("/players/nina/rename", {"username": "nora"})
    [account] = olga.all(f"/players?external_id={quote(ODD_ID)}")
    assert (account["id"], account["username"]) == (nina.get("/me")["id"], "nora")
    assert account["id"] == anyone.get("/players/nora")["id"]
    assert [olga.all(f"/players?external_id={other}") for other in ("", "auth0", quote(ODD_ID.upper()))] == [
        []
    ] * 3
    assert "auth0" not in str([nina.get(path) for path in ("/me", "/me/data", "/players/nora")])
    olga.post("/players/nora/erase")
    olga.post("/players", {"username": "nina", "external_id": ODD_ID}, expect=201)


def test_nobody_else_claims_an_external_id(anyone, ada, olga):
    for api in (anyone, ada):
        for password in ({}, {"password": PASSWORD}):
            api.post("/players", {"username": "nina", "external_id": "1", **password}, expect=403)
    olga.post("/players", {"username": "nina", "external_id": "x" * 256}, expect=400)


def test_a_token_for_a_player_is_refused_to_their_opponent_and_marked_on_their_duel(olga, ada, bob):
    duel = ada.open(against=bob)
    assert holding(olga.post("/players/ada/tokens", {"scope": "play"})).get("/me")["to_play"] == [duel]
    assert bob.get(f"/duels/{duel}")["new_credentials"] == ["ada"]
    olga.open(against=ada)
    olga.post("/players/ada/tokens", expect="forbidden")


def test_a_player_lists_and_revokes_their_own_tokens(ada, bob, clock):
    clock.shift(5)
    made = ada.post("/me/tokens", {"name": "My bot", "scope": "play"})
    bot = Api("ada", made["token"])
    listed = {token["name"]: token for token in ada.all("/me/tokens")}
    assert [(listed[name]["scope"], listed[name]["current"]) for name in ("My bot", "")] == [
        ("play", False),
        ("manage", True),
    ]
    assert made["id"] == listed["My bot"]["id"]
    bob.delete(path := f"/me/tokens/{made['id']}", expect=404)
    bot.get("/me")
    ada.delete(path)
    bot.get("/me", expect=401)


def test_a_token_expires_with_its_streams(ada, anyone, clock):
    ada.player.set_password(PASSWORD)
    ada.player.save()
    wish = {"username": "ada", "password": PASSWORD}
    anyone.post("/tokens", wish | {"expires_at": in_minutes(-1)}, expect=400)
    brief = holding(anyone.post("/tokens", wish | {"expires_at": in_minutes(1)}))
    stream = sign_ins.SignIn(ada.player.pk, token=tokens.digest(brief.token))
    clock.shift(59)
    assert (brief.get("/me")["username"], sign_ins.revoked([stream])) == ("ada", set())
    clock.shift(1)
    brief.get("/me", expect=401)
    assert (len(ada.all("/me/tokens")), sign_ins.revoked([stream])) == (1, {stream})


def test_my_data_has_my_games_and_nobody_elses_hidden_one(ada, bob, olga):
    over, cup = bob.beat(ada), Evening(olga, [ada, bob])
    ada.play(duel := cup.duel_of("ada"), bet=1_230)
    mine, theirs = ada.get("/me/data"), bob.get("/me/data")
    assert mine["games"] == [ada.get(f"/duels/{id}/games/ada") for id in (over, duel)]
    assert [game["duel"] for game in theirs["games"]] == [over]
    assert theirs["duels"] == [olga.get(f"/duels/{id}") for id in (over, duel)]
    assert theirs["tournaments"] == [{"tournament": cup.id, "name": "Cup", "status": "entered"}]


@pytest.mark.parametrize("password", [{}, {"password": PASSWORD}])
def test_a_player_erases_their_own_account(ada, bob, olga, password):
    if password:
        ada.player.set_password(PASSWORD)
        ada.player.save()
        ada.post("/me/erase", {"username": "ada"}, expect=400)
    cup = Evening(olga, [ada, bob])
    ada.post("/me/erase", {"username": "bob", **password}, expect=400)
    ada.post("/me/erase", {"username": "Ada", **password}, expect=204)
    ada.get("/me", expect=401)
    assert cup.get()["champion"] == "bob"
    assert "ada" not in duelctl("log")
