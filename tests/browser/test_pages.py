import json
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP, PHONE
from tests.helpers import eventually
from tests.server import PASSWORD
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS

pytestmark = [pytest.mark.browser, pytest.mark.server]
PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
HANDLES = [
    first + second
    for second, first in product(
        ["Otter", "Jack", "Comet", "Fox", "Deuce", "Moth", "Queen", "Yak"],
        ["Lucky", "Soft", "Neon", "Bold", "Velvet", "Sly", "Misty", "Iron"],
    )
]


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()


def play(evening, match):
    winner, loser = match["players"]
    evening[winner].play(match["duels"][-1])
    evening[loser].leave(match["duels"][-1])


def test_a_visitor_enters_from_a_link_and_is_called_to_the_table(site, browsers, picture):
    site.serve(DUELS_RATE_LIMITS="off")
    [olga] = site.players("olga", staff=True)
    evening = Evening(olga, site.players(*HANDLES[:7]), start=False, name="Friday Cup")
    phone, friend = browsers.open(PHONE), browsers.open()
    friend.goto(evening.path)
    phone.goto(evening.path)
    picture(phone, "enter-phone")
    phone.get_by_role("button", name="Enter").click()
    sign_up(phone, "nina")
    expect(phone.get_by_role("heading", name="You are in")).to_be_visible()
    expect(friend.get_by_role("link", name="nina")).to_be_visible()
    picture(phone, "entered-phone")

    olga.post(f"{evening.path}/start")
    next_duel = phone.get_by_role("link", name="Your next duel")
    expect(next_duel).to_contain_text(HANDLES[0])
    expect(phone.locator(".match.me")).to_contain_text("nina")
    picture(phone, "next-duel-phone")

    phone.locator(".rounds").evaluate("box => box.scrollLeft = 20")
    play(evening, evening.match_of(HANDLES[1]))
    for page in (friend, phone):
        expect(page.locator(".side.won")).to_contain_text(HANDLES[1])
    assert phone.locator(".rounds").evaluate("box => box.scrollLeft") == 20
    expect(friend.locator(".match.me")).to_have_count(0)
    next_duel.click()
    phone.wait_for_url(f"**/duels/{evening.duel_of('nina')}")

    phone.goto("/")
    invitation = evening[HANDLES[2]].post("/duels", {"opponent": "nina"})["id"]
    phone.get_by_role("button", name="Accept").click()
    phone.wait_for_url(f"**/duels/{invitation}")


def test_every_page_fits_a_phone_a_desk_and_a_projector(site, browsers, picture):
    site.serve(DUELS_RATE_LIMITS="off")
    [olga] = site.players("olga", staff=True)
    players = site.players(*HANDLES)
    small = Evening(olga, players[:8], KNOCKOUT | {"third_place": True}, start=False, name="Lunchtime Eight")
    olga.post(f"{small.path}/start")
    for _ in range(8):
        match = eventually(lambda: small.playing)[0]
        play(small, match)
        eventually(lambda match=match: match not in small.playing)
    evenings = {"finished": small}
    for name, stages in {
        "knockout": [KNOCKOUT],
        "double": [DOUBLE],
        "swiss": [SWISS],
        "groups": [LEAGUE | {"groups": 8, "advance": 2}, KNOCKOUT],
    }.items():
        evenings[name] = evening = Evening(olga, players, *stages, start=False, name=f"Autumn {name}")
        olga.post(f"{evening.path}/start")
        for match in eventually(lambda evening=evening: evening.playing)[:3]:
            play(evening, match)
    evenings["open"] = Evening(olga, [*players[:20], *site.players("W" * 30)], start=False, name="W" * 100)
    schedule = {"name": "Weekly Open", "cron": "0 20 * * 5", "opens_minutes": 10_080}
    (file := site.folder / "schedule.json").write_text(
        json.dumps(schedule | {"tournament": {"stages": [SWISS]}})
    )
    players[1].open()

    paths = {name: evening.path for name, evening in evenings.items()} | {
        "search": f"{evenings['groups'].path}?player={HANDLES[0]}",
        "schedule": f"/schedules/{site.duelctl('schedule', 'add', file)['id']}",
        "lobby": "/",
        "profile": f"/players/{HANDLES[0]}",
        "used-link": "/password/x/y",
        **{name: f"/{name}" for name in ("leaderboard", "rules", "password", "missing")},
    }
    sizes = {"phone": PHONE, "desktop": DESKTOP, "italian": PHONE | {"locale": "it"}}
    for (size, options), player in zip(sizes.items(), HANDLES, strict=False):
        page = browsers.open(options)

        def visit(name, path, page=page, size=size, width=options["viewport"]["width"]):
            assert page.goto(path).status == (404 if name == "missing" else 200), name
            picture(page, f"{name}-{size}")
            assert page.evaluate("document.documentElement.scrollWidth") <= width, name

        link = site.duelctl("player", "link", player)[0]["link"]
        for name, path in {"visitor": "/", "signup": "/signup", "login": "/login", "link": link}.items():
            visit(name, path)
        for field in page.locator("input[type=password]").all():
            field.fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{site.url}/")
        for name, path in paths.items():
            visit(name, path)
        page.close()

    page = browsers.open(PROJECTOR)
    for name, evening in evenings.items():
        page.goto(f"{evening.path}?projector")
        picture(page, f"{name}-projector", whole=False)
        board = page.locator("#board")
        assert board.evaluate("b => b.scrollHeight <= b.clientHeight && b.scrollWidth <= b.clientWidth"), name
        assert board.evaluate("b => parseFloat(b.style.fontSize)") >= 15, name
