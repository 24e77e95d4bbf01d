import pytest
from django.apps import apps
from django.core.management import CommandError

from duels.players import accounts
from duels.players.models import Player
from tests.api import Api
from tests.helpers import duelctl, refused
from tests.server import PASSWORD
from tests.tournaments.evening import Evening, work


def listed(*search):
    return [(player["username"], player["status"]) for player in duelctl("player", "list", *search, "--json")]


def everything_stored():
    return repr([list(model._base_manager.values_list()) for model in apps.get_models()]).casefold()


def test_a_link_comes_with_a_fresh_token_and_leaves_the_old_one(ada, client):
    [made] = duelctl("player", "link", "ADA", "--json")
    assert (set(made), made["username"]) == ({"username", "token", "link"}, "ada")
    assert made["token"] != ada.token
    assert Api("ada", made["token"]).get("/me") == ada.get("/me")
    assert client.get(made["link"], follow=True).context["form"].user == ada.player


def test_a_banned_or_erased_account_gets_no_link(ada):
    duelctl("player", "ban", "ada")
    with pytest.raises(CommandError, match=r"ada is banned.*Unban"):
        duelctl("player", "link", "ada")
    erased = duelctl("player", "erase", "ada", "--json")["username"]
    with pytest.raises(CommandError, match="is erased"):
        duelctl("player", "link", erased)
    assert not ada.player.tokens.exists()


def test_a_new_name_shows_in_past_results(olga, ada, bob):
    cup = Evening(olga, [ada, bob])
    cup.play_out()
    assert duelctl("player", "rename", "ada", "Adèle") == "ada is now Adèle.\n"
    assert cup.get()["champion"] == ada.get("/me")["username"] == "Adèle"
    assert duelctl("ledger", "verify", "--json")["ok"]


@pytest.mark.parametrize(("new", "why"), [("BOB", "is taken"), ("house", "is taken"), ("", "2 to 30")])
def test_a_taken_or_bad_new_name_changes_nothing(ada, bob, new, why):
    with pytest.raises(CommandError, match=why):
        duelctl("player", "rename", "ada", new)
    assert listed() == [("ada", "active"), ("bob", "active")]


def test_a_ban_withdraws_and_shuts_out_until_it_is_lifted(olga, ada, bob):
    cup = Evening(olga, [ada, bob])
    assert duelctl("player", "ban", "ada", "--reason", "Two accounts", "--json")["status"] == "banned"
    work()
    ada.get("/me", expect=401)
    assert cup.get()["champion"] == "bob"
    assert "Two accounts" in str(cup.all("ledger"))
    duelctl("player", "unban", "ada")
    assert ada.get("/me")["tournaments"] == []


def test_an_erasure_leaves_nothing_personal_and_a_sound_ledger(olga, bob):
    lovelace = Api.of("lovelace")
    accounts.reset_password(player=lovelace.player, password=PASSWORD)
    personal = ["lovelace", lovelace.player.password.casefold(), lovelace.player.tokens.get().digest]
    past = Evening(olga, [lovelace, bob])
    past.play_out()
    coming = Evening(olga, [lovelace, bob], start=False)
    assert all(text in everything_stored() for text in personal)

    erased = duelctl("player", "erase", "lovelace", "--json")["username"]

    assert [text for text in personal if text in everything_stored()] == []
    assert (past.get()["champion"], coming.get()["players"]) == (erased, 1)
    assert duelctl("ledger", "verify", "--json")["ok"]
    lovelace.get("/me", expect=401)
    with refused("unauthenticated"):
        accounts.sign_in(username=erased, password=PASSWORD)


def test_an_erased_name_is_free_again_but_the_account_stays_shut(ada):
    erased = duelctl("player", "erase", "ada", "--json")["username"]
    duelctl("player", "create", "ada")
    assert Player.objects.get(username="ada") != ada.player
    for undoing in (("unban", erased), ("rename", erased, "ada2")):
        with pytest.raises(CommandError, match="cannot be undone"):
            duelctl("player", *undoing)


def test_the_list_is_searched_in_any_case(db):
    duelctl("player", "create", "zed", "Émile", "Ada", "rémi")
    duelctl("player", "ban", "rémi")
    assert (len(listed()), listed()[0]) == (4, ("Ada", "active"))
    assert set(listed("ÉMI")) == {("Émile", "active"), ("rémi", "banned")}
    assert duelctl("player", "list", "%") == "No players were found.\n"
