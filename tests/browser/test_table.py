"""The table, in real Chromium against a real server."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.deals import eventful_client_seed
from tests.browser.playing import button, chip, run_out, signed_in, stakes, stand_to_the_end_of_the_hand
from tests.browser.presence import coming_back, count_requests
from tests.browser.wiretap import Wiretap
from tests.helpers import eventually
from tests.server import PASSWORD

pytestmark = [pytest.mark.browser, pytest.mark.server]


@pytest.mark.both_databases
def test_a_whole_duel_between_a_desktop_and_a_phone_with_a_third_watching(site, browsers, picture):
    site.serve()
    ada, ada_api = signed_in(browsers, "ada")
    button(ada, "Open a table").click()
    expect(button(ada, "Start my game")).to_be_visible()
    picture(ada, "table-open")
    link = ada.get_by_label("Link to this table").input_value()
    duel = link.rpartition("/")[2]

    bob = browsers.open(PHONE)
    bob.goto(link)
    expect(bob.get_by_text("ada is looking for an opponent")).to_be_visible()
    picture(bob, "table-invited-phone", whole=False)
    bob.get_by_role("link", name="Sign up to play").click()
    bob.get_by_label("Username").fill("bob")
    bob.get_by_label("Password", exact=True).fill(PASSWORD)
    button(bob, "Sign up").click()
    button(bob, "Take the seat").tap()
    expect(ada.locator("#seats")).to_contain_text("bob")

    tap = Wiretap(site.url)
    eve = browsers.open(locale="it-IT")
    eve.goto(f"{tap.url}/duels/{duel}")
    seed = eventful_client_seed(site, duel)
    ada.route("**/start", lambda route: route.continue_(post_data=json.dumps({"client_seed": seed})))
    button(ada, "Start my game").click()
    expect(bob.get_by_text("You are next")).to_be_visible()
    expect(eve.locator("#notice h2")).to_contain_text("ada sta giocando")
    picture(bob, "table-waiting-phone", whole=False)
    heard_before = len(tap.received)

    # The first hand by mouse: a refusal, double click, drag, undo, insurance, a split and a double.
    button(ada, "Deal").click()
    expect(ada.get_by_role("alert")).to_contain_text("Bet on at least one")
    chip(ada, 250).dblclick()
    chip(ada, 1000).drag_to(ada.locator("[data-box='3'] .wreath"))
    chip(ada, 10).dblclick()
    button(ada, "Undo").click()
    assert stakes(ada) == ["", "250", "1,000"]
    picture(ada, "table-betting")
    button(ada, "Deal").click()
    expect(ada.locator("#deal")).to_have_class(re.compile("flashing"))
    button(ada, "Insure").click()
    button(ada, "Split").click()
    expect(ada.locator("[data-box='2'] .play")).to_have_count(2)
    expect(button(ada, "Double")).to_be_enabled()
    picture(ada, "table-playing", whole=False)
    button(ada, "Double").click()
    stand_to_the_end_of_the_hand(ada)

    # The rest by keyboard.
    for hand in range(2, 6):
        expect(chip(ada, 50)).to_be_enabled()
        ada.keyboard.press("2")
        expect(ada.locator("#hand")).to_have_text(f"{hand} / 5")
        ada.keyboard.press("Enter")
        expect(button(ada, "Stand")).to_be_enabled()
        if hand == 5:
            during = tap.received[heard_before:]
        ada.keyboard.press("s")
    expect(ada.get_by_text("Your score:")).to_be_visible()
    picture(ada, "table-finished", whole=False)
    first = ada_api.get(f"/duels/{duel}/games/ada")
    assert (first["hands"][0]["insurance"], len(first["hands"][0]["plays"])) == ([0, 125, 500], 3)
    assert sum(play["stake"] for play in first["hands"][0]["plays"]) == 1_750

    # The watcher's stream had only pings throughout, and no page of theirs has anything of the game.
    but_pings = re.sub(rb'event: ping\ndata: {"at":"[^"]+"}', b"", during)
    assert not re.search(rb"^(event|data|HTTP)", but_pings, re.MULTILINE)
    for path in ("/", "/players/ada", "/leaderboard", f"/duels/{duel}"):
        eve.goto(tap.url + path)
    expect(eve.locator("#notice h2")).to_contain_text("bob")
    assert b"event: duel" in tap.received
    cards = {
        card for hand in first["hands"] for play in [hand["dealer"], *hand["plays"]] for card in play["cards"]
    }
    for secret in ("event: game", '"hands":[', '"step":', '"completed"', *(f'"{card}"' for card in cards)):
        assert secret.encode() not in tap.received
    expect(eve.locator(".card")).to_have_count(0)

    expect(bob).to_have_title(re.compile("Your turn"))
    button(bob, "Start my game").tap()
    chip(bob, 1000).tap()
    chip(bob, 1000).tap()
    picture(bob, "table-betting-phone", whole=False)
    for box in (1, 3):
        bob.locator(f"[data-box='{box}'] .wreath").tap()
        chip(bob, 50).tap()
    assert stakes(bob) == ["50", "2,000", "50"]
    button(bob, "Deal").tap()
    expect(button(bob, "No insurance")).to_be_enabled()
    picture(bob, "table-insurance-phone", whole=False)
    button(bob, "No insurance").tap()
    button(bob, "Split").tap()
    for watcher in (ada, eve):
        expect(watcher.locator("[data-box='1'] .card")).to_have_count(4)
    picture(bob, "table-playing-phone", whole=False)
    picture(eve, "table-watching-italian", whole=False)
    assert bob.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for hand in range(1, 6):
        stand_to_the_end_of_the_hand(bob)
        if hand == 1:
            picture(bob, "table-settled-phone", whole=False)
            button(bob, "Next hand").tap()
            chip(bob, 250).tap()
        elif hand < 5:
            button(bob, "Repeat").tap()
        if hand < 5:
            button(bob, "Deal").tap()

    result = eventually(lambda: ada_api.get(f"/duels/{duel}")["result"])
    for page in (ada, bob, eve):
        expect(page.locator("#games tr").last).to_contain_text(
            re.compile(r"\D?".join(str(abs(result["scores"]["ada"]))))
        )
    expect(bob.locator("#review")).to_be_visible()
    button(bob, "Check this deal").tap()
    expect(bob.locator("#check-result")).to_contain_text("cards follow from it")
    picture(bob, "table-over-phone")
    picture(ada, "table-over")
    button(ada, "Replay").click()
    button(ada, "Pause").click()
    ada.get_by_label("Step of the replay").fill("3")
    expect(ada.locator("#replay-caption")).to_contain_text("ada, step 3")
    expect(ada.locator("[data-box='2'] .play")).to_have_count(2)
    picture(ada, "table-replay", whole=False)
    ada.get_by_label("Step of the replay").fill("1")
    expect(ada.locator("#replay-caption")).to_contain_text("Best: No insurance.")
    expect(ada.locator("#gap")).to_contain_text("from card play")
    button(ada, "Close").click()
    button(ada, "Rematch").click()
    expect(ada.get_by_text("The seat is held for bob.")).to_be_visible()
    expect(bob.get_by_role("link", name="You are invited to a duel")).to_be_visible()
    button(bob, "Rematch").tap()
    bob.wait_for_url(ada.url)
    expect(ada.get_by_text("bob accepted your invitation.")).to_be_visible()
    tap.close()


def test_reloading_other_tabs_and_going_offline_lose_nothing_but_closing_ends_the_game(site, browsers):
    site.serve(DUELS_AWAY_SECONDS=600)
    page, ada = signed_in(browsers, "ada", reduced_motion="reduce")
    count_requests(page.context)
    duel = ada.open()

    def game():
        return ada.get(f"/duels/{duel}/games/ada")

    page.goto(f"/duels/{duel}")
    button(page, "Start my game").click()
    chip(page, 50).dblclick()

    # The server takes the deal, but the answer is lost and the network goes away.
    def lose_the_answer(route):
        route.fetch()
        page.context.set_offline(True)
        route.abort()

    page.route("**/actions", lose_the_answer, times=1)
    button(page, "Deal").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_be_hidden()
    assert (game()["step"], len(game()["hands"]), game()["away_until"]) == (1, 1, None)

    with coming_back(page):
        page.reload()
    expect(page.locator("[data-box='2'] .card")).to_have_count(2)
    tabs = [page.context.new_page() for _ in range(7)]
    for tab, other in zip(tabs, [duel, *(ada.open() for _ in range(6))], strict=True):
        tab.goto(f"/duels/{other}")
        expect(tab.locator(".seat").first).to_contain_text("ada")
    page.bring_to_front()
    if game()["phase"] == "betting":
        chip(page, 50).dblclick()
    page.locator("[data-action=stand]:enabled, #deal:enabled").click()
    eventually(lambda: game()["step"] == 2)

    *others, last = page, *tabs
    with coming_back(last):
        for tab in others:
            tab.close(run_before_unload=True)
        eventually(lambda: last.wait_for_timeout(50) or all(tab.is_closed() for tab in others))
    eventually(lambda: not game()["away_until"])
    assert game()["end"] is None
    last.close(run_before_unload=True)
    outsider = browsers.open()  # waiting in a page lets Playwright finish the closing
    eventually(lambda: outsider.wait_for_timeout(50) or game()["away_until"])
    run_out(site, duel)
    assert (game()["end"], game()["closed_window"]) == ("left", True)
    ada.post(f"/duels/{duel}/away", expect=204)


def test_the_deal_check_shuffles_as_the_rules_do_and_catches_a_changed_card_or_seed(site, browsers):
    ada, bob = site.players("ada", "bob")
    site.serve()
    duel = ada.open(against=bob)
    ada.play(duel)
    bob.leave(duel)
    page = browsers.open()
    page.goto(f"/duels/{duel}")
    shuffle = """async (c) => (await import("/static/table/deal-check.js"))
        .shoe(c.server_seed.match(/../g).map((x) => parseInt(x, 16)), c.client_seed, c.hand).join(" ")"""
    for line in (Path(__file__).parents[1] / "duels/rules/cases/shoes.jsonl").read_text().splitlines():
        assert page.evaluate(shuffle, json.loads(line)) == json.loads(line)["cards"]

    ledger = ada.get(f"/duels/{duel}/ledger")
    dealt = next(event["data"] for event in ledger["events"] if event["type"] == "card_dealt")
    dealt["card"] = "2C" if dealt["card"] != "2C" else "3C"
    page.route("**/ledger", lambda route: route.fulfill(json=ledger))
    button(page, "Check this deal").click()
    expect(page.locator("#check-result")).to_have_text("The cards do NOT follow from the seed.")
    check = """async (d) => (await import("/static/table/deal-check.js")).checkDeal(d, [], [])"""
    assert page.evaluate(check, ada.get(f"/duels/{duel}") | {"server_seed": "00" * 32}) == {"fault": "seed"}
