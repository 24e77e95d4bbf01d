"""Paging through a big tournament, and what a live update touches."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_fits
from tests.browser.conftest import PHONE
from tests.browser.test_pages import play, start
from tests.server import PASSWORD
from tests.tournaments.rules.hall import DOUBLE, LEAGUE, SWISS

pytestmark = [pytest.mark.browser, pytest.mark.server]
NOTE_CHANGES = """board => {
  window.touched = new Set();
  const name = (node) => (node.closest ? node : node.parentElement)?.closest(".match")?.dataset.match;
  window.cards = [...board.querySelectorAll(".match")];
  const note = ({ target }) => name(target) && touched.add(name(target));
  new MutationObserver((changes) => changes.forEach(note))
    .observe(board, { subtree: true, childList: true, attributes: true, characterData: true });
}"""


@pytest.fixture(scope="module")
def site(shared_site):
    return shared_site


@pytest.fixture(scope="module")
def olga(site):
    return site.players("olga", staff=True)[0]


@pytest.fixture(scope="module")
def players(site):
    return site.players(*(f"player{number}" for number in range(1, 141)))


def signed_in(browsers, name, **options):
    page = browsers.open(PHONE, **options)
    page.goto(browsers.site.duelctl("player", "link", name)[0]["link"])
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page


def test_a_result_changes_only_its_own_card_on_the_page_that_was_chosen(olga, players, browsers, picture):
    evening = start(olga, players, SWISS)
    page = signed_in(browsers, "player140")
    page.goto(evening.path)
    expect(page.locator("tr.me")).to_contain_text("player140")
    expect(page.locator(".match.me")).to_contain_text("player140")
    picture(page, "paged-swiss")
    page.locator(".round").get_by_role("link", name="Page 1").click()
    expect(page.locator(".match")).to_have_count(32)

    link = page.locator(".match a").nth(9)
    link.focus()
    page.locator("#board").evaluate(NOTE_CHANGES)
    top = link.bounding_box()["y"]
    match = evening.match_of("player2")
    play(evening, match)
    expect(page.locator(".side.won")).to_contain_text("player2")
    assert page.evaluate("[...touched]") == [match["id"]]
    assert page.evaluate("cards.every(card => card.isConnected)")
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_small_table_keeps_its_chosen_round_while_its_lines_change_places(olga, players, browsers):
    evening = start(olga, players[:4], LEAGUE)
    page = browsers.open(PHONE)
    page.goto(evening.path)
    tab = page.get_by_role("button", name="Round 3")
    tab.click()
    evening.win("player4", then=lambda: None)
    expect(page.locator("tbody tr").first).to_contain_text("player4")
    expect(tab).to_be_focused()
    expect(tab).to_have_attribute("aria-pressed", "true")
    shown = page.locator("#board").inner_html()
    page.reload()
    tab.click()
    assert page.locator("#board").inner_html() == shown


def test_a_flood_of_changes_makes_one_request_and_then_waits(browsers):
    page = browsers.open()
    page.clock.install()
    page.goto("/rules")
    page.evaluate(
        """async (script) => {
          const { refresher } = await import(script);
          window.asked = 0;
          window.fetch = async () => (asked++, { ok: true, text: async () => "" });
          const refresh = refresher("/nothing");
          setInterval(() => refresh.paced(4000), 50);
        }""",
        "/static/site/fragments.js",
    )
    page.clock.run_for(60_000)
    assert 9 <= page.evaluate("asked") <= 16


@pytest.mark.layout
def test_every_kind_of_paging_fits_a_phone_in_italian(olga, players, browsers, picture):
    page = signed_in(browsers, "player139", locale="it")
    for name, (count, stage, link) in {
        "double": (140, DOUBLE, "Turno 5"),
        "groups": (140, LEAGUE | {"groups": 35}, "Girone 35"),
        "league": (32, LEAGUE | {"legs": 2}, "Turno 62"),
    }.items():
        page.goto(start(olga, players[-count:], stage).path)
        expect(page.locator(".match.me")).to_contain_text("player139")
        picture(page, f"paged-{name}")
        assert_fits(page)
        assert_accessible(page)
        page.get_by_role("link", name=link).click()
        expect(page.locator("[aria-current]", has_text=link)).to_be_in_viewport()
        picture(page, f"paged-{name}-chosen", whole=False)
        assert_fits(page)
