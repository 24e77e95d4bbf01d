"""Password links."""

import re

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import Client

from duels.players import accounts
from duels.services import credentials
from tests.api import Api
from tests.console.operator import Operator, about
from tests.helpers import duelctl, refused
from tests.server import PASSWORD
from tests.tournaments.evening import Evening, work

LINK = r"http://[^\s<]+/password/[^\s<]+"


def link_for(console, api):
    [link] = re.findall(LINK, console.review(f"players/player/{api.player.pk}/decide/link").confirm().text)
    return link


def works(link):
    return Client().get(link, follow=True).context["validlink"]


def use(link):
    client = Client()
    return client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})


def test_a_new_link_ends_the_earlier_ones_and_signing_in_does_not(clock, console, ada, client):
    accounts.reset_password(player=ada.player, password=PASSWORD)
    first, second = link_for(console, ada), link_for(console, ada)
    assert Client().post("/login", {"username": "ada", "password": PASSWORD}).status_code == 302
    assert (works(first), works(second)) == (False, True)
    [made] = duelctl("player", "link", "ada", "--json")
    assert (works(second), works(made["link"])) == (False, True)


@pytest.mark.parametrize("ending", ["use", "age", "ban", "password"])
def test_a_link_ends(clock, console, ada, ending):
    link = link_for(console, ada)
    {
        "use": lambda: use(link),
        "age": lambda: clock.shift(7 * 86_400 + 1),
        "ban": lambda: duelctl("player", "ban", "ada"),
        "password": lambda: accounts.reset_password(player=ada.player, password=PASSWORD),
    }[ending]()
    assert not works(link)


def test_a_link_from_the_first_release_works_until_there_is_a_newer(console, ada):
    new = link_for(console, ada)
    old = f"{new.rpartition('/')[0]}/{default_token_generator.make_token(ada.player)}"
    assert not works(old)
    ada.player.link.delete()
    assert works(old)


def test_new_links_survive_a_reload_but_only_for_their_maker_and_until_used(console):
    page = console.review("players/player/add", usernames="ada\nbob").confirm()
    path, [adas, bobs] = page.request["PATH_INFO"].removeprefix("/admin/"), re.findall(LINK, page.text)
    use(adas)
    assert re.findall(LINK, console.get(path).text) == [bobs]
    other = Operator(Client())
    other.client.force_login(Api.of("otto", staff=True).player)
    assert re.findall(LINK, other.get(path).text) == []


def test_an_operator_gets_no_link_for_her_opponent_until_their_duel_is_over(console, olga, ada, bob, eve):
    cup = Evening(olga, [olga, bob, eve, ada])
    assert "in a duel that is not over" in console.get(f"players/player/{ada.player.pk}/decide/link/").text
    with refused("forbidden", "not over"):
        credentials.make_link(player=ada.player, by=olga.player)
    saved = console.get(f"tournaments/tournament/{cup.id}/export/links/").text
    assert re.findall(r"^(\w+),http", saved, re.MULTILINE) == ["bob", "eve", "olga"]
    cup.win("olga")
    assert works(link_for(console, ada))


def test_a_link_made_before_the_duel_cannot_open_the_opponents_game(console, olga, ada):
    link = link_for(console, ada)
    ada.play(duel := ada.open(against=olga))
    page = use(link)
    assert (page.status_code, "This link must wait" in page.text) == (403, True)
    olga.leave(duel)
    assert use(link).status_code == 302


def test_a_duel_shows_that_a_link_was_made_or_used_during_it(console, ada, bob, anyone):
    earlier = link_for(console, bob)
    duel = ada.open(against=bob)
    assert anyone.get(f"/duels/{duel}")["new_credentials"] == []
    duelctl("player", "link", "ada")
    use(earlier)
    ada.leave(duel)
    bob.leave(duel)
    assert anyone.get(f"/duels/{duel}")["new_credentials"] == ["ada", "bob"]
    assert (
        "a token for bob was made or used during this duel" in console.get(f"duels/duel/{duel}/change/").text
    )
    assert "a token for ada was made or used" in duelctl("duel", "show", duel)
    assert duelctl("ledger", "verify", "--json")["ok"]


def test_saving_a_tournaments_links_keeps_those_already_handed_out_and_is_logged(console, olga, ada, bob):
    cup, given = Evening(olga, [ada, bob], start=False), link_for(console, ada)
    saved = re.findall(LINK, console.get(f"tournaments/tournament/{cup.id}/export/links/").text)
    assert (saved[0], works(given), works(saved[1])) == (given, True, True)
    assert duelctl("log", "--json")[0]["title"] == "Get password links"


def test_links_that_an_operator_has_already_mark_no_duel_and_the_review_says_who_is_left_out(
    console, olga, ada, bob, eve
):
    cup = Evening(olga, [olga, bob, eve, ada], start=False)
    before = console.review(about(cup, "links")).confirm().text
    olga.post(f"{cup.path}/start")
    work()
    review = console.review(about(cup, "links"))
    assert review.said[1:] == ["ada is left out, since your duel is not over."]
    assert re.findall(LINK, review.confirm().text) == re.findall(LINK, before)[1:]
    assert cup.duel(cup.duel_of("bob"))["new_credentials"] == []


def test_the_page_claims_a_changed_password_only_after_a_change(client, ada):
    accounts.reset_password(player=ada.player, password=PASSWORD)
    client.force_login(ada.player)
    assert "is changed" not in client.get("/password?changed").text
    assert (
        "is changed" in client.post("/password", {"old": PASSWORD, "new": "a fresh shoe"}, follow=True).text
    )
