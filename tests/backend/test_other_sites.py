import re

import pytest
from django.test import Client

from tests.tournaments.evening import Evening

PREFLIGHT = {"Origin": "https://studio.example", "Access-Control-Request-Method": "POST"}


def test_the_api_allows_any_origin_and_never_cookies(client, ada):
    preflight = client.options("/api/v1/duels", headers=PREFLIGHT)
    assert preflight.status_code == 204
    assert "Authorization" in preflight["Access-Control-Allow-Headers"]
    assert "CSRF" not in preflight["Access-Control-Allow-Headers"]
    paths = ("duels", "me", "nothing", "feed/live")
    answers = [
        client.get(f"/api/v1/{path}", headers=headers) for path in paths for headers in ({}, ada.headers)
    ]
    for answer in (preflight, *answers):
        assert answer["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in answer
    assert "Access-Control-Allow-Origin" not in client.get("/")


def test_the_embed_is_the_same_for_everyone_and_has_no_session_or_button(olga, ada, bob, client):
    cup = Evening(olga, [ada, bob], name="<b>Cup</b>")
    client.force_login(ada.player)
    mine, theirs = (browser.get(f"{cup.path}/embed") for browser in (client, Client()))
    assert mine.text == theirs.text
    assert ("bob" in mine.text, mine.cookies, "Cookie" in mine.get("Vary", "")) == (True, {}, False)
    assert not re.search("<(button|form|input|b>Cup)", mine.text)
    assert 'lang="it"' in client.get(f"{cup.path}/embed?lang=it").text


@pytest.mark.parametrize("ending", ["", "/fragment", "/qr.svg", "?projector"])
def test_only_the_embed_can_be_framed(olga, client, ending):
    cup = Evening(olga, 2)
    page, embed = client.get(cup.path + ending), client.get(f"{cup.path}/embed")
    assert (page["X-Frame-Options"], embed.get("X-Frame-Options")) == ("DENY", None)
    assert page["Content-Security-Policy"] == embed["Content-Security-Policy"] + "; frame-ancestors 'none'"


def test_a_link_has_a_preview_in_which_a_title_stays_text(olga, client, settings):
    cup = Evening(olga, 2, name='"Cup" <b>')
    cup.play_out()

    def tags(path):
        return dict(re.findall(r'property="og:(\w+)"[^>]* content="([^"]*)"', client.get(path).text))

    assert tags(cup.path)["title"] == "&quot;Cup&quot; &lt;b&gt;"
    assert tags(cup.path)["description"].endswith("Champion: p1")
    assert tags("/players/p2")["title"] == "p2"
    assert tags("/")["image"].startswith(settings.PUBLIC_URL)
