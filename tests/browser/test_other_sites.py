"""A studio's own page, on another origin, and the pages on which players look after themselves."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_fits
from tests.browser.conftest import PHONE
from tests.browser.playing import button, signed_in
from tests.helpers import eventually
from tests.server import PASSWORD, RemoteApi
from tests.tournaments.evening import Evening

pytestmark = [pytest.mark.browser, pytest.mark.server]
PLAY = """async ([api, token]) => {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const post = async (path, body) =>
    (await fetch(api + path, { method: "POST", headers, body: JSON.stringify(body) })).json();
  const live = await fetch(`${api}/me/live`, { headers });
  const stream = live.body.pipeThrough(new TextDecoderStream()).getReader();
  let heard = "", duel;
  while (!(duel = heard.match(/"to_play":\\["(\\w+)"/)?.[1])) heard += (await stream.read()).value;
  let game = await post(`/duels/${duel}/start`, {});
  while (game.legal.length) {
    const action = { betting: "deal", insurance: "decline", playing: "stand" }[game.phase];
    game = await post(`/duels/${duel}/actions`, { action, bets: action === "deal" ? [10, 0, 0] : null });
  }
  return game;
}"""
LISTEN = """(api) => new Promise((resolve) => {
  const source = new EventSource(`${api}/feed/live?after=0`);
  source.addEventListener("duel.finished", ({ data }) => resolve(JSON.parse(data).data.result.winner));
})"""
WITH_COOKIES = "(api) => fetch(`${api}/me`, { credentials: 'include' }).then(() => 'read', () => 'blocked')"


@contextmanager
def studio(folder, html):
    (folder / "index.html").write_text(html)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_page_on_another_origin_plays_a_duel_and_shows_the_embed(site, browsers, tmp_path, picture):
    [olga], [bob] = site.serve().players("olga", staff=True), site.players("bob")
    page, ada = signed_in(browsers, "ada", PHONE)
    cup, api = Evening(olga, [ada, bob], start=False, name='The "Studio" Cup'), f"{site.url}/api/v1"
    olga.post(f"{cup.path}/start")
    page.goto(cup.path)
    page.get_by_text("Share this tournament").click()
    code = page.get_by_alt_text("A QR code")
    code.scroll_into_view_if_needed()
    eventually(lambda: code.evaluate("image => image.complete && image.naturalWidth"))
    assert_fits(page)
    picture(page, "share-phone")
    with studio(
        tmp_path,
        '<meta name="viewport" content="width=device-width">' + page.locator("textarea").input_value(),
    ) as address:
        page.goto(address)
        embed = page.frame_locator("iframe")
        expect(embed.get_by_role("heading", name='The "Studio" Cup')).to_be_visible()
        token = ada.post("/me/tokens", {"scope": "play"})["token"]
        bob.leave(page.evaluate(PLAY, [api, token])["duel"])
        assert page.evaluate(LISTEN, api) == "ada"
        expect(embed.locator(".side.won").first).to_contain_text("ada")
        picture(page, "embed-phone")
        assert page.evaluate(WITH_COOKIES, api) == "blocked"
        with page.expect_popup() as opened:
            embed.get_by_role("link", name='The "Studio" Cup').click()
        opened.value.wait_for_url(f"**{cup.path}")


def test_a_player_makes_and_revokes_a_token_downloads_their_data_and_leaves(site, browsers, picture):
    site.serve()
    page, ada = signed_in(browsers, "ada", PHONE)
    page.get_by_role("link", name="Account").click()
    page.get_by_text("Make a token").click()
    page.get_by_label("What it is for").fill("W" * 100)
    page.get_by_label("Days until").fill("30")
    button(page, "Make it").dblclick()
    expect(page.locator("#tokens li")).to_have_count(2)
    bot = RemoteApi(site, "ada", page.locator("#new-token code").inner_text())
    bot.get("/me/tokens", expect="forbidden")
    page.get_by_text("Erase my account").click()
    assert_fits(page)
    assert_accessible(page)
    picture(page, "account-phone")
    button(page, "Revoke").first.dblclick(delay=100)
    expect(page.locator("#tokens li")).to_have_count(1)
    bot.get("/me", expect=401)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    assert '"username":"ada"' in download.value.path().read_text()
    page.get_by_label("Your username, to confirm").fill("ada")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    button(page, "Erase it for good").click()
    expect(page.get_by_role("heading", name="Your account is erased")).to_be_visible()
    ada.get("/me", expect=401)


def test_a_player_hosts_a_tournament_from_the_lobby(site, browsers, picture):
    site.serve(DUELS_PLAYER_TOURNAMENTS="on")
    page, ada = signed_in(browsers, "ada", PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Host a tournament").click()
    page.get_by_label("Its name").fill("Kitchen Cup")
    assert_fits(page)
    assert_accessible(page)
    picture(page, "host-phone")
    button(page, "Create it").dblclick(delay=60)
    expect(button(page, "Start the tournament")).to_be_disabled()
    [cup] = ada.all("/tournaments")
    site.sign_up("bob").post(f"/tournaments/{cup['id']}/enter")
    button(page, "Start the tournament").click()
    expect(page.get_by_role("link", name="Your next duel")).to_contain_text("bob")
    picture(page, "hosting-phone")
