"""What every page does for its player: calls, the connection, the clock and the session."""

import re
import time
from datetime import UTC, datetime, timedelta
from typing import get_args

import pytest
from playwright.sync_api import expect

from duels.rules.refusals import Code
from tests.browser.playing import button, chip, sign_in, signed_in
from tests.browser.presence import hear_me
from tests.helpers import eventually
from tests.server import PASSWORD

pytestmark = [pytest.mark.browser, pytest.mark.server]
CUP = {"name": "Cup", "stages": [{"format": "single_elimination"}]}

REPORT_TONES = """
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (at) { console.log("tone"); start.call(this, at); };
"""
# As in Safari, there is no sound until a click on this very page.
BLOCK_SOUND = """
let isAllowed = false, isRunning = false;
addEventListener("click", () => (isAllowed = true), true);
Object.defineProperty(AudioContext.prototype, "state", { get: () => (isRunning ? "running" : "suspended") });
AudioContext.prototype.resume = async function () {
  if (isAllowed) setTimeout(() => ((isRunning = true), this.onstatechange()));
};
"""
TONES_IN_A_CHIME = 4


@pytest.fixture(scope="module")
def site(shared_site):
    return shared_site


@pytest.fixture(scope="module")
def olga(site):
    return site.players("olga", staff=True)[0]


class Ear:
    """Counts chimes without running a script in the page, which the browser would take for a gesture."""

    def __init__(self, page):
        self.page, self.tones = page, 0
        page.add_init_script(REPORT_TONES)
        page.on("console", self._note)

    def _note(self, message):
        self.tones += message.text == "tone"

    def has_heard(self, chimes):
        eventually(lambda: self.page.wait_for_timeout(50) or self.tones >= chimes * TONES_IN_A_CHIME)
        assert self.tones == chimes * TONES_IN_A_CHIME


def test_after_quick_match_the_page_calls_without_being_touched(site, browsers):
    other = site.sign_up("quicker")
    duel = other.post("/duels/quick")["id"]
    other.start(duel)
    page, _ = signed_in(browsers, "quick")
    ear = Ear(page)
    with page.expect_navigation():
        button(page, "Quick match").click()
    other.act(duel, "leave")
    ear.has_heard(1)
    expect(page).to_have_title(re.compile("Your turn"))


def test_the_opener_is_called_when_someone_sits_down(site, browsers):
    page, opener = signed_in(browsers, "opener")
    page.goto("about:blank")
    duel, ear = opener.open(), Ear(page)
    page.goto(f"/duels/{duel}")
    page.get_by_role("heading", name="Your turn").click()
    hear_me(page)
    ear.has_heard(0)
    site.sign_up("joiner").post(f"/duels/{duel}/join")
    ear.has_heard(1)


def test_the_link_leads_to_the_most_urgent_turn_and_no_call_hides_another(site, browsers, olga):
    page, busy = signed_in(browsers, "busy")
    foe = site.sign_up("foe")
    alone = busy.open()
    page.goto("/leaderboard")
    expect(page.get_by_role("link", name="Your table is open")).to_have_attribute("href", f"/duels/{alone}")
    expect(page).not_to_have_title(re.compile("Your turn"))
    friendly = busy.open(against=foe)
    starts_at = (datetime.now(UTC) + timedelta(minutes=30)).isoformat()
    later = olga.post("/tournaments", CUP | {"starts_at": starts_at, "check_in_minutes": 60})["id"]
    now = olga.post("/tournaments", CUP | {"rules": {"hands": 1, "game_seconds": 45}})["id"]
    for player, cup in ((busy, later), (busy, now), (foe, now)):
        player.post(f"/tournaments/{cup}/enter")
    olga.post(f"/tournaments/{now}/start")
    [urgent] = eventually(lambda: set(busy.get("/me")["to_play"]) - {alone, friendly})
    for path in ("/leaderboard", f"/duels/{friendly}"):
        page.goto(path)
        expect(page.get_by_role("link", name="It is your turn")).to_have_attribute("href", f"/duels/{urgent}")
        expect(page.get_by_role("link", name="Check-in is open")).to_be_visible()
    page.get_by_role("link", name="It is your turn").click()
    expect(page.locator("#notice")).to_contain_text("1 hand, 10,000 points and 45 seconds each")


def test_a_double_click_on_sign_up_signs_the_newcomer_in(site, browsers):
    page = browsers.open()
    page.goto("/signup")
    page.get_by_label("Username").fill("hasty")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    button(page, "Sign up").dblclick(delay=60)
    expect(page.get_by_role("heading", name="Ready, hasty?")).to_be_visible()


def test_a_check_in_that_is_due_is_called_once_and_blocked_sound_is_owned_up_to(browsers, olga):
    page, member = signed_in(browsers, "member")
    starts_at = (datetime.now(UTC) + timedelta(minutes=30)).isoformat()
    cup = olga.post("/tournaments", CUP | {"starts_at": starts_at, "check_in_minutes": 60})["id"]
    page.goto("about:blank")
    olga.post(f"/tournaments/{cup}/enter", {"player": "member"})
    page.add_init_script(BLOCK_SOUND)
    ear = Ear(page)
    page.goto("/rules")
    expect(page.get_by_role("link", name="Check-in is open")).to_have_attribute("href", f"/tournaments/{cup}")
    expect(page).to_have_title(re.compile("Check in"))
    expect(page.get_by_text("blocking the sound")).to_be_visible()
    ear.has_heard(0)
    button(page, "Turn on sound").click()
    ear.has_heard(1)
    expect(page.get_by_text("blocking the sound")).to_be_hidden()

    page.goto("/leaderboard")
    button(page, "Turn on sound").click()
    expect(page.get_by_text("blocking the sound")).to_be_hidden()
    ear.has_heard(1)
    member.post(f"/tournaments/{cup}/check-in")
    expect(page.locator("#turn")).to_be_hidden()


def test_a_withdrawn_player_is_not_told_that_it_is_their_turn(site, browsers, olga):
    page, quitter = signed_in(browsers, "quitter")
    cup = olga.post("/tournaments", CUP)["id"]
    stayer = site.sign_up("stayer")
    for player in (quitter, stayer):
        player.post(f"/tournaments/{cup}/enter")
    olga.post(f"/tournaments/{cup}/start")
    [duel] = eventually(lambda: quitter.get("/me")["to_play"])
    stayer.leave(duel)
    page.goto(f"/duels/{duel}")
    expect(page.locator("#notice h2")).to_have_text("Your turn")
    quitter.post(f"/tournaments/{cup}/withdraw")
    expect(page.locator("#notice h2")).to_have_text("This duel no longer counts for the tournament")
    expect(page).not_to_have_title(re.compile("Your turn"))


def test_a_tournaments_page_follows_a_start_window_that_moves(site, browsers, olga):
    page, early = signed_in(browsers, "early")
    cup = olga.post("/tournaments", CUP)["id"]
    for player in (early, site.sign_up("late")):
        player.post(f"/tournaments/{cup}/enter")
    olga.post(f"/tournaments/{cup}/start")
    [duel] = eventually(lambda: early.get("/me")["to_play"])
    page.goto(f"/tournaments/{cup}")
    for _ in range(2):  # the first may be seen by the request that the page makes as it connects
        site.duelctl("duel", "extend", duel, "--seconds", "100", "--reason", "Late train")
        start_by = early.get(f"/duels/{duel}")["start_by"][:19]
        expect(page.locator("[role=timer]").first).to_have_attribute("data-until", re.compile(start_by))


def test_the_table_tells_of_new_credentials_during_the_duel_and_after(site, browsers):
    page, owner = signed_in(browsers, "owner")
    rival = site.sign_up("rival")
    duel = owner.open(against=rival)
    owner.start(duel)
    page.goto(f"/duels/{duel}")
    site.duelctl("player", "link", "rival")
    expect(page.locator("#warnings")).to_contain_text("A password link or token for rival")
    site.duelctl("duel", "void", duel, "--reason", "Doubt")
    page.reload()
    expect(page.locator("#warnings")).to_contain_text("A password link or token for rival")


def test_silence_shows_the_page_as_offline_and_a_new_worker_brings_it_up_to_date(site, browsers):
    page, sleeper = signed_in(browsers, "sleeper")
    duel = sleeper.open()
    sleeper.start(duel)
    page.clock.install()
    page.goto(f"/duels/{duel}")
    expect(chip(page, 10)).to_be_enabled()
    chromium = browsers.chromium.new_browser_cdp_session()
    for target in chromium.send("Target.getTargets")["targetInfos"]:
        if target["type"] == "shared_worker":
            chromium.send("Target.closeTarget", {"targetId": target["targetId"]})
    eventually(lambda: "shared_worker" not in str(chromium.send("Target.getTargets")))
    sleeper.act(duel, "leave")
    page.evaluate("""() => new MutationObserver(([{ target }]) => (window.said ??= target.textContent))
      .observe(document.querySelector("#offline"), { childList: true })""")
    page.clock.fast_forward(36_000)
    expect(page.get_by_text("Your score")).to_be_visible()
    assert page.evaluate("window.said").startswith("Offline")
    expect(page.locator("#offline")).to_be_hidden()


def test_without_a_shared_worker_a_visitor_sees_that_the_server_is_out_of_reach(browsers):
    page = browsers.open()
    page.add_init_script("delete window.SharedWorker")
    page.route("**/live?*", lambda route: route.abort())
    page.goto("/rules")
    expect(page.locator("#offline")).to_be_visible()
    page.unroute("**/live?*")
    expect(page.locator("#offline")).to_be_hidden()


def test_countdowns_follow_the_server_on_a_device_whose_clock_is_fast(site, browsers):
    timely = site.sign_up("timely")
    duel = timely.open(against=site.sign_up("tardy"))
    timely.start(duel)
    page = browsers.open()
    page.clock.install(time=time.time() + 600)
    page.goto(f"/duels/{duel}")
    expect(page.locator(".countdown")).to_have_text(re.compile(r"^1[2-5]:\d\d$"))


@pytest.mark.both_databases
def test_a_page_follows_its_session_as_it_ends_and_begins_in_another_tab(site, browsers):
    page, api = signed_in(browsers, "twice")
    site.sign_up("another")
    duel = api.open()
    page.goto(f"/duels/{duel}")
    other = page.context.new_page()

    def sign_in_again(name):
        other.goto("/rules")
        button(other, "Sign out").click()
        expect(page.get_by_role("link", name="Sign in again")).to_have_attribute(
            "href", f"/login?next=%2Fduels%2F{duel}"
        )
        other.goto("/login")
        sign_in(other, name)
        expect(page.locator("#signed-out")).to_be_hidden()

    sign_in_again("twice")
    button(page, "Start my game").click()
    expect(chip(page, 10)).to_be_enabled()
    button(page, "Italiano").click()
    button(page, "English").click()
    expect(chip(page, 10)).to_be_enabled()
    sign_in_again("another")
    expect(page.locator(".top .me")).to_have_text("another")
    expect(page.locator("#controls")).to_be_hidden()


def test_every_refusal_has_a_sentence_of_its_own_in_each_language(browsers):
    codes = ["offline", *get_args(Code)]
    word = """async (codes) => {
      const { wording } = await import("/static/site/refusals.js");
      return codes.map((code) => wording({ code }));
    }"""
    sentences = set()
    for language in ("en", "it"):
        page, _ = signed_in(browsers, f"reader-{language}", locale=language)
        sentences |= set(page.evaluate(word, codes))
    assert len(sentences) == 2 * len(codes)

    for guest, refusal in (("nobody", "nessun giocatore di nome «nobody»"), ("Reader-IT", "un invito a te")):
        page.locator("input[name=opponent]").fill(guest)
        button(page, "Invita").click()
        expect(page.get_by_role("alert")).to_contain_text(refusal)
