"""Pages that follow the server by themselves, and buttons that forgive a slip."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import signed_in
from tests.tournaments.evening import Evening, in_minutes

pytestmark = [pytest.mark.browser, pytest.mark.server]


@pytest.fixture
def olga(site):
    site.serve(DUELS_RATE_LIMITS="off")
    return site.players("olga", staff=True)[0]


@pytest.mark.both_databases
def test_two_lobbies_follow_tables_and_tournaments(site, olga, browsers):
    own, ada = signed_in(browsers, "ada")
    visitor, bob = browsers.open(), site.sign_up("bob")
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


def test_a_page_catches_up_after_back_and_after_sleep(site, browsers):
    ada, bob = site.serve(DUELS_RATE_LIMITS="off").players("ada", "bob")
    page = browsers.open()
    page.add_init_script("delete window.SharedWorker")  # so that the page's own stream can be cut off
    page.route("**/api/v1/live?*", lambda route: route.abort())
    page.goto("/players/ada")
    back = "dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))"
    waking = "document.dispatchEvent(new Event('visibilitychange'))"
    for played, seen_again in enumerate([back, waking], start=1):
        duel = ada.post("/duels/quick")["id"]
        bob.post("/duels/quick")
        ada.play(duel), bob.give_up(duel)
        page.evaluate(seen_again)
        expect(page.locator(".result.won")).to_have_count(played)
        expect(page.locator("#rating circle")).to_have_count(played + 1)


def test_a_slip_of_the_hand_costs_no_place(site, olga, browsers):
    page, _ = signed_in(browsers, "ada")
    evening = Evening(olga, [], start=False, starts_at=in_minutes(60), check_in_minutes=90)
    page.goto(evening.path)
    posts, questions = [], []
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
