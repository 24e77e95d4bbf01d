"""Seeded duels to every kind of ending. At each rest, three pages must agree with the API."""

import pytest
from playwright.sync_api import expect

from tests.browser.agreement import READ_TABLE, assert_agrees
from tests.browser.deals import NO_ACE, TENS, client_seed, plain_hands
from tests.browser.playing import button, chip, run_out, session_of
from tests.duels.quick import meet
from tests.helpers import eventually

pytestmark = [pytest.mark.browser, pytest.mark.server]


@pytest.fixture(scope="module")
def site(shared_site):
    return shared_site


@pytest.fixture(scope="module")
def people(site):
    return [(site.sign_up(name), session_of(site, name)) for name in ("ada", "bob", "eve")]


class Table:
    """Ada opens it and plays first, Bob plays second, and Eve watches."""

    def __init__(self, browsers, people):
        self.site, self.pages = browsers.site, {}
        self.ada, self.bob, self.eve = (api for api, _ in people)
        for api, cookies in people:
            self.pages[api] = browsers.open(reduced_motion="reduce")
            self.pages[api].context.add_cookies(cookies)

    def open(self, *, is_joined=True, **body):
        self.id = self.ada.post("/duels", body)["id"]
        self.visit()
        if is_joined:
            button(self.pages[self.bob], "Take the seat").click()
            eventually(lambda: self.ada.get(f"/duels/{self.id}")["status"] == "active")
            self.rest()

    def visit(self):
        for page in self.pages.values():
            page.goto(f"/duels/{self.id}")
        self.rest()

    def rest(self):
        for api, page in self.pages.items():
            assert_agrees(page, api, self.id)

    def start(self, player, cards=None):
        player.start(self.id, body={"client_seed": client_seed(self.site, self.id, cards or {})})
        self.rest()

    def act(self, player, action, **fields):
        game = player.act(self.id, action, **fields)
        self.rest()
        return game

    def stand_on(self, player, bets):
        game = self.act(player, "deal", bets=bets)
        while "stand" in game["legal"]:
            game = self.act(player, "stand")

    def run_out(self):
        run_out(self.site, self.id)
        self.rest()

    def ends_with(self, words):
        """Now, and on a later visit."""
        for look in (self.rest, self.visit):
            look()
            for page in self.pages.values():
                expect(page.locator("#notice")).to_contain_text(words)


@pytest.fixture
def table(browsers, people):
    return Table(browsers, people)


def test_both_play_every_hand_with_insurance_against_a_blackjack(table):
    table.open()
    first_hand = {(1, 0): ["A", TENS], (1, 1): ["A", TENS]}
    table.start(table.ada, first_hand | plain_hands(range(2, 6)))
    for player, answer in ((table.ada, "decline"), (table.bob, "insure")):
        table.start(player)
        table.act(player, "deal", bets=[250, 0, 0])
        table.act(player, answer)
        if player is table.bob:
            for page in table.pages.values():
                expect(page.locator("#felt .total")).to_have_text(["Blackjack", "Blackjack"])
                expect(page.locator("#announcer")).to_contain_text("Insurance 125: +250")
        for _ in range(4):
            table.stand_on(player, [10, 0, 0])
    table.ends_with("Played every hand.")
    expect(table.pages[table.eve].locator("#games")).to_contain_text("Insurance 125: +250")


def test_one_runs_out_of_points_and_the_other_out_of_time(table):
    table.open()
    table.start(table.ada, plain_hands([1, 2]) | {(hand, 1): [TENS, TENS, NO_ACE] for hand in (1, 2)})
    for _ in range(2):
        table.act(table.ada, "deal", bets=[2_500, 0, 0])
        table.act(table.ada, "double")
    table.start(table.bob)
    table.act(table.bob, "deal", bets=[0, 50, 0])
    table.run_out()
    table.ends_with("Ran out of points. Penalty: 3,000.")
    table.ends_with("Time ran out. Penalty: 5,000.")


def test_one_leaves_by_the_button_and_the_other_by_closing_the_window_for_a_draw(table):
    table.open()
    table.start(table.ada)
    button(table.pages[table.ada], "Leave").click()
    button(table.pages[table.ada], "Leave now").click()
    expect(table.pages[table.ada].get_by_text("Your score")).to_be_visible()
    table.start(table.bob)
    closed = table.pages.pop(table.bob)
    closed.goto("about:blank")
    for page in table.pages.values():
        expect(page.locator("#notice")).to_contain_text("bob has closed the window. Time to come back:")
    table.run_out()
    table.pages[table.bob] = closed
    closed.goto(f"/duels/{table.id}")
    table.ends_with("A draw")


def test_the_second_player_does_not_turn_up(table):
    table.open()
    table.start(table.ada)
    table.act(table.ada, "leave")
    table.run_out()
    table.ends_with("bob · Did not start in time.")


def test_nobody_turns_up(table):
    table.open()
    table.run_out()
    table.ends_with("Nobody turned up")


def test_a_game_is_extended_and_then_voided_under_its_leave_dialog(table):
    table.open()
    table.start(table.ada, plain_hands([1]))
    table.act(table.ada, "deal", bets=[50, 0, 0])
    table.site.duelctl("duel", "extend", table.id, "--seconds", 600, "--reason", "A flat battery")
    table.rest()
    button(table.pages[table.ada], "Leave").click()
    table.site.duelctl("duel", "void", table.id, "--reason", "<b>A power cut</b>")
    expect(table.pages[table.ada].get_by_role("dialog")).to_be_hidden()
    table.ends_with("Reason: <b>A power cut</b>")


def test_an_invitation_is_declined_and_the_table_cancelled(table):
    table.id = table.ada.post("/duels", {"opponent": "bob"})["id"]
    ada, bob = table.pages[table.ada], table.pages[table.bob]
    for page in (ada, bob):
        page.goto(f"/duels/{table.id}")
        expect(page.locator("#notice")).to_contain_text("The seat is held for bob.")
        expect(page.locator("#notice")).to_contain_text(table.ada.get(f"/duels/{table.id}")["commitment"])
    button(bob, "Decline").click()
    expect(ada.locator("#notice")).to_contain_text(
        "bob declined your invitation. Anyone may now take the seat."
    )
    table.visit()
    button(ada, "Cancel the table").click()
    expect(ada.locator("#notice")).to_contain_text("cancelled")
    table.ends_with("ada closed it before anyone joined.")


def test_an_invitation_lapses_and_the_table_expires(table):
    table.id = table.ada.post("/duels", {"opponent": "bob"})["id"]
    run_out(table.site, table.id)
    table.visit()
    expect(table.pages[table.ada].locator("#notice")).to_contain_text("bob did not answer your invitation")
    table.run_out()
    table.ends_with("Nobody took the second seat in time.")


def test_against_the_house_my_last_hand_has_its_result_and_no_frame_is_ahead_of_its_cards(table):
    del table.pages[table.bob]
    ada, page = table.ada, table.pages[table.ada]
    page.emulate_media(reduced_motion="no-preference")
    table.open(is_joined=False, opponent="house")
    table.start(ada, plain_hands(range(1, 6)))
    for _ in range(4):
        ada.act(table.id, "deal", bets=[10, 0, 0])
        ada.act(table.id, "stand")
    table.rest()
    chip(page, 250).click()
    button(page, "Deal").click()
    expect(button(page, "Stand")).to_be_enabled()
    page.evaluate(f"""() => {{
      window.frames_ = [];
      new MutationObserver(() => setTimeout(() => frames_.push(({READ_TABLE})())))
        .observe(document.body, {{ subtree: true, childList: true, attributes: true }});
    }}""")
    button(page, "Stand").click()
    eventually(lambda: ada.get(f"/duels/{table.id}")["result"])
    table.rest()

    frames, last = page.evaluate("frames_"), page.evaluate(READ_TABLE)
    score = f"{ada.get(f'/duels/{table.id}/games/ada')['score']:,}"
    mine = [frame for frame in frames if "· house" not in frame["gauges"]][-1]
    assert (mine["gauges"], mine["deadline"], mine["has_controls"]) == ([score, "5 / 5"], None, False)
    assert mine["plays"][0][-1]
    for frame in frames:
        if "· house" in frame["gauges"]:
            assert (frame["has_controls"], frame["seats"][0][1] == "playing") == (False, False)
            assert frame["endings"][0].startswith(f"Your score: {score}")
        if frame["has_aftermath"]:
            assert frame == last
    table.ends_with("house")


def test_the_table_says_why_a_rating_did_not_move(site, browsers):
    kim, lee = site.sign_up("kim"), site.sign_up("lee")
    page = browsers.open(reduced_motion="reduce")
    for said in ["kim gains no rating"] * 3 + ["already had 3 rated duels"]:
        duel = meet(kim, lee)
        kim.play(duel), lee.leave(duel)
        page.goto(f"/duels/{duel}")
        expect(page.locator("#notice")).to_contain_text(said)
