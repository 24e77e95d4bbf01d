from functools import partial

import pytest

from duels.players import accounts, provider, reserved
from duels.players.models import Player
from tests.api import Api
from tests.helpers import duelctl, refused
from tests.races.racing import race
from tests.server import PASSWORD

OLGA = "\u043elga"  # with a Cyrillic letter
REFUSED = [
    (OLGA, "looks too much like"),
    ("OIga", "looks too much like"),
    ("OLGA", "is taken"),
    *((name, "is reserved") for name in ("Admin", "rnoderator", "h0use", "Treasurer", "rud\u0435")),
]


@pytest.fixture
def _names(olga, settings):
    settings.OIDC = {"issuer": "https://id.example.org", "is_signup_open": True, "name": "Club"}
    reserved.keep(["treasurer"])
    reserved.take_away("rude")


def sign_up(name, expect=201):
    return Api().post("/players", {"username": name, "password": PASSWORD}, expect=expect)


@pytest.mark.usefixtures("_names")
@pytest.mark.parametrize(("name", "why"), REFUSED)
def test_every_way_of_signing_up_says_why_it_refuses(client, name, why):
    assert why in sign_up(name, expect="name_taken")["detail"]
    assert why in client.post("/signup", {"username": name, "password": PASSWORD}).text
    session = client.session
    session["oidc_newcomer"] = {"subject": "7", "name": ""}
    session.save()
    assert why in client.post("/login/oidc/name", {"username": name}).text
    assert Player.objects.count() == 1


def test_the_page_says_it_in_italian(client, olga):
    page = client.post("/signup", {"username": OLGA, "password": PASSWORD}, headers={"Accept-Language": "it"})
    assert "somiglia troppo" in page.text


def test_a_name_that_only_shares_its_key_is_free(db):
    Api.of("Neil")
    assert sign_up("Nell")["username"] == "Nell"
    assert "'Neil'" in sign_up("N\u0435il", expect="name_taken")["detail"]


def test_a_rename_or_an_erasure_frees_the_look_alikes_too(olga, ada):
    olga.post("/players/ada/rename", {"username": "zoe"})
    sign_up("\u0430da")
    sign_up("z0e", expect="name_taken")
    ada.post("/me/erase", {"username": "zoe"})
    sign_up("z0e")


@pytest.mark.usefixtures("_names")
def test_an_operator_may_give_out_look_alikes_and_reserved_names(olga):
    duelctl("player", "create", "admin", OLGA)
    olga.post("/players", {"username": "treasurer", "external_id": "7"}, expect=201)
    assert olga.post("/players/treasurer/rename", {"username": "moderator"})["username"] == "moderator"
    assert accounts.find(OLGA) != accounts.find("olga")


@pytest.mark.usefixtures("committing_db", "_names")
@pytest.mark.parametrize("at_provider", [False, True])
def test_of_racing_look_alikes_one_wins(at_provider):
    def newcomer(name):
        if at_provider:
            return partial(provider.sign_up, subject=name, username=name)
        return partial(accounts.sign_up, username=name, password=PASSWORD)

    outcomes = race(*map(newcomer, ["lola", "l0la", "Iola"]), hold=(reserved, "refuse_any"))
    assert outcomes == {"ok": 1, "name_taken": 2}


@pytest.mark.usefixtures("_names")
def test_a_bad_name_at_the_provider_is_invalid():
    with refused("invalid_request"):
        provider.sign_up(subject="7", username="a\0b")
