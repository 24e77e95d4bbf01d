"""Pages that follow the server by themselves, and buttons that forgive a slip."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_pages import in_minutes
from tests.server import PASSWORD
from tests.tournaments.evening import Evening

pytestmark = [pytest.mark.browser, pytest.mark.server]


@pytest.fixture
def olga(site):
    site.serve(DUELS_RATE_LIMITS="off")
    return site.players("olga", staff=True)[0]


def signed_in(browsers, player, path="/"):
    page = browsers.open()
    page.goto(f"/login?next={path}")
    page.get_by_label("Username").fill(player.name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(browsers.site.url + path)
    return page


def test_two_lobbies_follow_tables_and_tournaments(site, olga, browsers):
    ada, [bob] = site.sign_up("ada"), site.players("bob")
    own, visitor = signed_in(browsers, ada), browsers.open()
    visitor.goto("/")
    mine, tables = own.locator("#my-duels"), visitor.locator("#tables")

    duel = ada.post("/duels", {"opponent": "bob"})["id"]
    expect(mine).to_contain_text("bob has not answered yet")
    expect(tables).to_contain_text("seat held for bob")
    bob.post(f"/duels/{duel}/decline")
    expect(mine).to_contain_text("bob declined")
    expect(tables.get_by_role("button", name="Join")).to_be_visible()
    ada.post(f"/duels/{duel}/cancel")
    expect(tables).to_contain_text("Nobody is waiting")

    duel = ada.post("/duels", {"opponent": "bob"})["id"]
    bob.post(f"/duels/{duel}/join")
    expect(mine).to_contain_text("bob accepted")
    expect(visitor.locator("#to-watch")).to_contain_text("ada vs bob")
    ada.play(duel), bob.leave(duel)
    expect(mine).to_contain_text("Won")
    expect(visitor.locator("#to-watch")).to_be_hidden()

    evening = Evening(olga, [ada], start=False, starts_at=in_minutes(60), check_in_minutes=90)
    expect(visitor.locator("#tournaments")).to_contain_text("Entries open")
    own.locator("#tournaments").get_by_role("button", name="Check in").click()
    expect(own.locator("#tournaments")).to_contain_text("You are in")
    site.duelctl("tournament", "cancel", evening.id, "--reason", "The hall is flooded")
    for page in (own, visitor):
        expect(page.locator("#tournaments")).to_contain_text("The hall is flooded")


@pytest.mark.parametrize(
    "waking",
    [
        "dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))",
        "document.dispatchEvent(new Event('visibilitychange'))",
    ],
    ids=["back", "sleep"],
)
def test_a_page_catches_up_when_it_is_seen_again(site, olga, browsers, waking):
    ada, bob = site.players("ada", "bob")
    page = browsers.open()
    page.add_init_script("delete window.SharedWorker")  # so that the page's own stream can be cut off
    page.route("**/api/v1/live?*", lambda route: route.abort())
    page.goto("/players/ada")
    expect(page.locator("#page-duels")).to_contain_text("No duel has finished yet")
    duel = ada.post("/duels/quick")["id"]
    bob.post("/duels/quick")
    ada.play(duel), bob.leave(duel)
    page.evaluate(waking)
    expect(page.locator("#page-duels")).to_contain_text("Won")
    expect(page.locator("#rating svg")).to_be_visible()


def test_a_slip_of_the_hand_costs_no_place(site, olga, browsers):
    ada = site.sign_up("ada")
    evening = Evening(olga, [], start=False, starts_at=in_minutes(60), check_in_minutes=90)
    page, posts, questions = signed_in(browsers, ada, evening.path), [], []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url.split("/")[-1]))
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))

    # A slow double click: its second half comes when another button has taken the place of the first.
    page.get_by_role("button", name="Enter").click()
    page.get_by_role("button", name="Check in").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Withdraw").dblclick()
    assert posts == ["enter"]
    assert questions == [
        "Withdraw from this tournament? You can enter again before the start, while there is room."
    ]

    # Two taps, which a phone does not count as a double click.
    page.get_by_role("button", name="Check in").evaluate("button => { button.click(); button.click(); }")
    expect(page.get_by_role("heading", name="You are in")).to_be_visible()
    assert posts == ["enter", "check-in"]
