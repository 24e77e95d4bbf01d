import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.playing import button
from tests.server import PASSWORD

pytestmark = [pytest.mark.browser, pytest.mark.server]


@pytest.mark.smoke
def test_a_newcomer_alone_on_a_new_server_plays_the_house(site, browsers, picture):
    site.serve()
    page = browsers.open(PHONE)
    page.goto("/")
    picture(page, "lobby-visitor-phone")
    button(page, "Play the house").tap()
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    button(page, "Sign up").tap()
    expect(page.locator("#seats")).to_contain_text("houseBOT")
    button(page, "Start my game").tap()
    button(page, "Leave").tap()
    expect(page.get_by_role("dialog")).to_contain_text("Leaving now costs 5,000, for a score of 5,000.")
    button(page, "Leave now").tap()
    expect(page.locator("#review")).to_be_visible(timeout=60_000)
    expect(page.locator("#games")).to_contain_text("house")
    expect(page.locator(".review.bets")).to_contain_text("% → ")
    picture(page, "house-phone")
    page.goto("/")
    picture(page, "lobby-phone")
    button(page, "Play the master").tap()
    expect(page.locator("#seats")).to_contain_text("house~masterBOT")
