"""The table in each of its states, on small screens, with the longest names and stakes."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, overflow
from tests.browser.deals import TENS, client_seed
from tests.browser.playing import chip, signed_in

pytestmark = [pytest.mark.layout, pytest.mark.browser, pytest.mark.server]

UPRIGHT = [(320, 568), (360, 640), (390, 760), (1280, 800)]
SIDEWAYS = [(568, 320), (740, 360)]
FAULTS = """(isSideways) => {
  const boxes = (selector) => [...document.querySelectorAll(selector)]
    .filter((node) => node.checkVisibility({ visibilityProperty: true }))
    .map((node) => [node.textContent.trim(), node.getBoundingClientRect()]);
  const reaches = (a, b) => a.right - 1 > b.left && a.bottom - 1 > b.top;
  const cards = boxes(".card").map(([, box]) => box);
  const hiding = boxes(".total, .outcome, .insurance, .prompt, .motto")
    .filter(([, box]) => cards.some((card) => reaches(box, card) && reaches(card, box)));
  const low = boxes("#controls button, #felt .primary")
    .filter(([, box]) => box.bottom + scrollY > innerHeight);
  return [
    ...hiding.map(([text]) => `"${text}" hides a card`),
    ...(isSideways ? low : []).map(([text]) => `"${text}" is below the fold`),
  ];
}"""
BUTTONS = """() => [...document.querySelectorAll("#controls .round")]
  .map((button) => button.firstChild.getBoundingClientRect())
  .map(({ left, top }) => [Math.round(left), Math.round(top + scrollY)])"""


@pytest.fixture(scope="module")
def site(shared_site):
    return shared_site


@pytest.mark.parametrize("language", ["en", "it"])
def test_nothing_is_cut_off_hidden_or_moved(site, browsers, picture, language):
    faults, buttons = {}, {}

    def look(page, state, showing):
        expect(page.locator(showing).first).to_be_visible()
        if language == "en":
            assert_accessible(page)
        for size in (*UPRIGHT, *SIDEWAYS):
            page.set_viewport_size({"width": size[0], "height": size[1]})
            picture(page, f"layout-{state}-{language}-{size[0]}")
            if found := overflow(page) + page.evaluate(FAULTS, size in SIDEWAYS):
                faults[state, size] = found
            if page.locator("#controls").is_visible():
                buttons.setdefault(size, {})[state] = page.evaluate(BUTTONS)

    options = {"locale": language, "reduced_motion": "reduce"}
    host_page, host = signed_in(browsers, f"{language}{'W' * 28}", **options)
    page, guest = signed_in(browsers, f"{language}{'M' * 28}", **options)
    duel = host.post("/duels", {"opponent": guest.name})["id"]
    for each in (host_page, page):
        each.goto(f"/duels/{duel}")
    look(host_page, "inviting", "#notice input")
    look(page, "invited", "#notice .primary")
    guest.post(f"/duels/{duel}/join")
    cards = {(1, 0): ["A"], (1, 1): ["8", "8"], (1, 3): ["A", TENS]}
    host.start(duel, body={"client_seed": client_seed(site, duel, cards)})
    look(page, "waiting", ".seat.playing")
    for action in ("deal", "insure", "split", "leave"):
        host.act(duel, action, bets=[2_500, 50, 0] if action == "deal" else None)

    guest.start(duel)
    chip(page, 2500).click()
    look(page, "betting", ".stake b")
    guest.act(duel, "deal", bets=[2_500, 1_000, 0])
    look(page, "insurance", "#decline")
    guest.act(duel, "insure")
    game = guest.act(duel, "split")
    look(page, "split", ".play + .play")
    look(host_page, "watching", ".play + .play")
    while "hit" in game["legal"]:
        game = guest.act(duel, "hit")
    look(page, "settled", ".outcome:not(:empty)")
    page.locator("#leave").click()
    look(page, "leaving", "dialog")
    guest.act(duel, "leave")
    look(page, "result", ".review")
    page.locator("#notice button").nth(1).click()
    page.locator("#replay-step").fill("2")
    look(page, "replay", "#felt .card")

    assert not faults, "\n".join(map(str, faults.items()))
    for size, places in buttons.items():
        assert places == dict.fromkeys(places, places["betting"]), size
