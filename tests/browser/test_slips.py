"""An ordinary slip at the table must cost nothing."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.deals import NO_ACE, TENS, client_seed, plain_hands
from tests.browser.playing import button, chip, signed_in, stakes
from tests.browser.presence import coming_back, count_requests, hear_me
from tests.helpers import eventually

pytestmark = [pytest.mark.browser, pytest.mark.server]
DEAF_TO_ME = """
delete window.SharedWorker;
const listen = EventTarget.prototype.addEventListener;
EventSource.prototype.addEventListener = function (type, handler) {
  if (type !== "me") listen.call(this, type, handler);
};
"""


@pytest.fixture(scope="module")
def site(shared_site):
    return shared_site


def playing(browsers, name, cards, size=DESKTOP):
    page, api = signed_in(browsers, name, size, reduced_motion="reduce")
    duel = api.open()
    api.start(duel, body={"client_seed": client_seed(browsers.site, duel, cards)})
    page.goto(f"/duels/{duel}")
    expect(chip(page, 10)).to_be_enabled()
    return page, api, duel


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["mouse", "finger"])
def test_a_double_press_is_one_press_even_when_the_server_answers_between_its_halves(browsers, size):
    cards = {(1, 0): ["A"], (1, 1): ["23", "234", "2345"], (1, 3): [NO_ACE, NO_ACE]}
    page, api, duel = playing(browsers, "finger" if size is PHONE else "mouse", cards, size)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)

    def press_twice(name, *, until):
        """The page's clock stands still, so the second half is in time however slow the machine."""
        box = button(page, name).bounding_box()
        at = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for _ in range(2):
            page.touchscreen.tap(*at) if size is PHONE else page.mouse.click(*at)
            expect(until).to_be_enabled()
        page.clock.run_for(1_000)
        return api.get(f"/duels/{duel}/games/{api.name}")["step"]

    for key in ("1", "ArrowRight", "1"):
        page.keyboard.press(key)
    assert press_twice("Deal", until=button(page, "Insure")) == 1
    assert press_twice("No insurance", until=button(page, "Hit")) == 2
    assert press_twice("Hit", until=button(page, "Hit")) == 3
    assert press_twice("Stand", until=button(page, "Stand")) == 4
    assert press_twice("Stand", until=button(page, "Next hand")) == 5
    assert press_twice("Next hand", until=button(page, "Deal")) == 5
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_double_click_on_a_seat_does_not_start_the_game_that_appears_beneath(browsers):
    page, guest = signed_in(browsers, "guest")
    duel = browsers.site.sign_up("host").open()
    page.goto(f"/duels/{duel}")
    button(page, "Take the seat").click()
    button(page, "Start my game").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.reload()
    expect(button(page, "Start my game")).to_be_enabled()
    assert guest.get(f"/duels/{duel}")["first"] is None


def test_chips_stop_at_the_limit_and_at_my_points_and_outlast_a_reload(browsers):
    busts = {(1, lane): [TENS, TENS, NO_ACE] for lane in (1, 3, 5)}
    page, api, duel = playing(browsers, "bettor", plain_hands([1]) | busts)
    chip(page, 2500).click()
    chip(page, 10).click()
    expect(page.locator("#prompt")).to_have_text("That is over the limit of 2,500 on one wreath.")
    for key in ("ArrowLeft", "5", "ArrowLeft", "5"):
        page.keyboard.press(key)
    page.reload()
    expect(button(page, "Undo")).to_be_enabled()
    assert stakes(page) == ["2,500"] * 3
    button(page, "Deal").click()
    expect(button(page, "Hit")).to_be_enabled()
    while "hit" in api.act(duel, "hit")["legal"]:
        pass
    button(page, "Repeat").click()
    expect(page.locator("#prompt")).to_have_text("That would bet 7,500, and you have 2,500.")
    for key in ("5", "ArrowLeft", "1"):
        page.keyboard.press(key)
    expect(page.locator("#prompt")).to_have_text("That would bet 2,510, and you have 2,500.")
    page.reload()
    expect(page.locator("#hand")).to_have_text("2 / 5")
    assert stakes(page) == ["", "", "2,500"]


def test_enter_deals_after_the_leave_dialog_is_dismissed(browsers):
    page, _, _ = playing(browsers, "stayer", plain_hands([1]))
    chip(page, 50).click()
    button(page, "Leave").click()
    page.keyboard.press("Escape")
    expect(page.locator("#felt")).to_be_focused()
    page.keyboard.press("Enter")
    expect(button(page, "Stand")).to_be_enabled()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_any_page_of_the_site_counts_as_being_there(browsers, picture):
    page = browsers.operator()
    count_requests(page.context)
    hear_me(page)
    expect(page.locator("#turn")).to_be_hidden()
    page.goto("/")
    button(page, "Open a table").click()
    button(page, "Start my game").click()
    expect(chip(page, 10)).to_be_enabled()
    game = f"/api/v1/duels/{page.url.rpartition('/')[2]}/games/olga"

    def is_away():
        return page.request.get(game).json()["away_until"] is not None

    with coming_back(page):
        page.go_back()
    expect(page.locator("#turn")).to_have_text("Your clock is running. Go back to the table")
    expect(page.locator("#turn")).to_be_visible()
    for path in ("/rules", "/admin/", "/api/v1/docs"):
        page.goto("about:blank")
        eventually(is_away)
        with coming_back(page):
            page.goto(path)
        assert not is_away()
        picture(page, f"present-at-{path.split('/')[1]}", whole=False)
    page.goto("about:blank")
    eventually(is_away)


def test_a_table_that_is_closed_before_its_stream_tells_of_my_game_still_starts_the_grace(browsers):
    page, api = signed_in(browsers, "fleeting")
    duel = api.open()
    page.add_init_script(DEAF_TO_ME)
    page.goto(f"/duels/{duel}")
    button(page, "Start my game").click()
    expect(chip(page, 10)).to_be_enabled()
    page.goto("about:blank")
    eventually(lambda: api.get(f"/duels/{duel}/games/fleeting")["away_until"])


def test_a_review_that_fails_says_so_and_the_replay_captions_only_what_it_has_dealt(browsers):
    page, api, duel = playing(browsers, "reviewer", plain_hands([1]))
    page.route("**/review", lambda route: route.abort())
    api.act(duel, "deal", bets=[10, 0, 0])
    for action in ("stand", "leave"):
        api.act(duel, action)
    other = browsers.site.sign_up("reviewed")
    other.post(f"/duels/{duel}/join")
    other.leave(duel)
    expect(page.locator("#review")).to_contain_text("The review could not be loaded.")
    page.unroute("**/review")
    button(page, "Try again").click()
    expect(page.locator("#gap")).to_contain_text("from card play")

    page.emulate_media(reduced_motion="no-preference")
    page.evaluate("""() => new MutationObserver(([{ target }]) => {
      const cards = document.querySelectorAll("#felt .card");
      if (target.textContent.includes("step 1")) window.dealt ??= [cards.length];
    }).observe(document.querySelector("#replay-caption"), { childList: true })""")
    button(page, "Replay").click()
    assert eventually(lambda: page.evaluate("window.dealt")) == [3]


def test_no_chip_can_be_picked_before_the_game_has_come(browsers):
    page, api = signed_in(browsers, "early")
    api.start(duel := api.open())
    page.add_init_script("delete window.SharedWorker; EventSource.prototype.addEventListener = () => {};")
    page.goto(f"/duels/{duel}")
    assert page.locator(".chips .chip:enabled").count() == 0
