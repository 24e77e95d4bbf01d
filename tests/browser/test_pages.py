import json
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browser.checks import WIDTHS, assert_accessible, assert_fits
from tests.browser.conftest import DESKTOP, PHONE
from tests.helpers import eventually
from tests.server import PASSWORD
from tests.tournaments.evening import Evening, in_minutes
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS

pytestmark = [pytest.mark.browser, pytest.mark.server]
PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
WIDE_NAMES = ["W" * 29 + letter for letter in "WMQOGDHN"]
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


@pytest.mark.both_databases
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


def start(olga, players, *stages, duels=0, **fields):
    """A tournament in which so many duels have been played."""
    evening = Evening(olga, players, *stages, start=False, **fields)
    olga.post(f"{evening.path}/start")
    for _ in range(duels):
        match = eventually(lambda: evening.playing)[0]
        play(evening, match)
        # A recorded duel stays its match's last until the next one opens.
        eventually(lambda duels=match["duels"]: all(each["duels"] != duels for each in evening.playing))
    return evening


def tournaments_in_every_state(olga, players):
    me, name = players[0], "W" * 100
    evenings = {
        "finished": start(olga, players[:4], KNOCKOUT | {"third_place": True}, duels=4, name=name),
        "best-of-three": start(olga, players[:4], KNOCKOUT | {"duels": 3}, duels=3, name=name),
        "double": start(olga, players[:5], DOUBLE, name=name),
        "swiss": start(olga, players[:7], SWISS | {"duels": 2, "scoring": "points"}, duels=2, name=name),
        "groups": start(olga, players, LEAGUE | {"groups": 2, "advance": 2}, KNOCKOUT, duels=1, name=name),
        "out": start(olga, players[:4], LEAGUE, name=name),
        "open": Evening(olga, players[1:], start=False, name=name),
        "full": Evening(olga, players[1:3], start=False, name=name, max_players=2),
        "cancelled": Evening(olga, players, start=False, name=name),
    }
    for state, minutes in {"check-in": 90, "check-in-later": 10}.items():
        times = {"starts_at": in_minutes(60), "check_in_minutes": minutes}
        evenings[state] = Evening(olga, players, start=False, name=name, **times)
    me.post(f"{evenings['out'].path}/withdraw")
    olga.site.duelctl("tournament", "pause", evenings["out"].id)
    olga.site.duelctl("tournament", "cancel", evenings["cancelled"].id, "--reason", name)
    return {state: evening.path for state, evening in evenings.items()}


def tables_in_every_state(me, friend, *others):
    friend.post("/duels", {"opponent": me.name})
    friend.post("/duels", {"opponent": others[0].name})
    friend.post("/duels/quick")
    friend.open()
    me.post("/duels", {"opponent": friend.name})
    friend.post(f"/duels/{me.post('/duels', {'opponent': friend.name})['id']}/decline")
    me.site.duelctl("duel", "void", me.open(friend), "--reason", "W" * 100)


def add_schedule(site):
    schedule = {"name": "W" * 60, "cron": "0 20 * * 5", "timezone": "America/Argentina/Buenos_Aires"}
    file = site.folder / "schedule.json"
    file.write_text(json.dumps(schedule | {"opens_minutes": 10_080, "tournament": {"stages": [SWISS]}}))
    return f"/schedules/{site.duelctl('schedule', 'add', file)['id']}"


def submit(page, password):
    for field in page.locator("input[type=password]").all():
        field.fill(password)
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pytest.mark.layout
def test_every_page_fits_and_is_accessible_with_the_longest_names(site, browsers, picture):
    site.serve(DUELS_RATE_LIMITS="off", EMAIL_URL="smtp://127.0.0.1:9")  # nobody gives an address
    [olga], players = site.players("olga", staff=True), site.players(*WIDE_NAMES)
    me = players[0].name
    tournaments = tournaments_in_every_state(olga, players)
    tables_in_every_state(*players)
    for_visitors = {
        "lobby": "/",
        "profile": f"/players/{me}",
        "open": tournaments["open"],
        **{name: f"/{name}" for name in ("signup", "login", "forgot", "missing")},
        "used-link": "/password/x/y",
    }
    for_members = tournaments | {
        "lobby": "/",
        "profile": f"/players/{me}",
        "search": f"{tournaments['groups']}?player={me}",
        "suggestions": f"{tournaments['groups']}?player=WW",
        "schedule": f"{add_schedule(site)}?since=2001-01-01",
        "to-watch": "/duels?status=active",
        **{
            name: f"/{name}"
            for name in (
                "duels",
                "tournaments",
                "schedules",
                "leaderboard",
                "rules",
                "password",
                "notifications",
            )
        },
    }
    faults = {}
    # Each language meets axe-core at another width, so that both layouts do.
    for language, size in {"en": DESKTOP, "it": {"viewport": {"width": 320, "height": 640}}}.items():
        page = browsers.open(size, locale=language)

        def check(name, path=None, page=page, language=language):
            if path:
                assert page.goto(path).status == (404 if name.endswith("missing") else 200), name
            try:
                assert_fits(page, (*WIDTHS, 360), lambda width: picture(page, f"{name}-{language}-{width}"))
                assert_accessible(page)
            except AssertionError as fault:
                faults[name, language] = str(fault)

        for name, path in for_visitors.items():
            check(f"visitor-{name}", path)
        page.goto("/login")
        page.context.clear_cookies()
        page.locator("[name=username]").fill(me)
        submit(page, PASSWORD)
        check("expired-form")
        check("link", site.duelctl("player", "link", me)[0]["link"])
        submit(page, "123")
        check("weak-password")
        submit(page, PASSWORD)
        for name, path in for_members.items():
            check(name, path)
        page.close()
    assert not faults, "\n".join(f"{where}: {fault}" for where, fault in faults.items())

    page = browsers.open(PROJECTOR)
    for name in ("finished", "best-of-three", "swiss", "groups", "check-in", "cancelled"):
        show_on_projector(page, tournaments[name], picture, f"{name}-wide")
        assert_accessible(page)


def show_on_projector(page, path, picture, name):
    page.goto(f"{path}?projector")
    picture(page, f"{name}-projector", whole=False)
    board = page.locator("#board")
    assert board.evaluate("b => b.scrollHeight <= b.clientHeight && b.scrollWidth <= b.clientWidth"), name
    assert board.evaluate("b => b.clientHeight > 0.75 * innerHeight"), name
    assert board.evaluate("b => parseFloat(b.style.fontSize)") >= 15, name


def test_a_big_field_fits_a_phone_and_a_projector(site, browsers, picture):
    site.serve(DUELS_RATE_LIMITS="off")
    [olga], players = site.players("olga", staff=True), site.players(*HANDLES)
    projector, phone = browsers.open(PROJECTOR), browsers.open(PHONE)
    for name, stages in {
        "knockout": [KNOCKOUT],
        "double": [DOUBLE],
        "swiss": [SWISS],
        "groups": [LEAGUE | {"groups": 8, "advance": 2}, KNOCKOUT],
    }.items():
        evening = start(olga, players, *stages, duels=3, name=f"Autumn {name}")
        show_on_projector(projector, evening.path, picture, name)
        phone.goto(evening.path)
        assert_fits(phone, at_each=lambda width, name=name: picture(phone, f"big-{name}-{width}"))
    show_on_projector(projector, Evening(olga, players, start=False).path, picture, "open")

    names = site.players("Maximiliane_von_Hohenberg", "Bartolomeo.Castelvetrano")
    evening = start(olga, [*names, *players[:2]], KNOCKOUT | {"duels": 3}, duels=4)
    show_on_projector(projector, evening.path, picture, "best-of-three")
    expect(projector.locator(".side.won .score")).to_have_text(["2", "2"])
    expect(projector.locator(".duel-scores").first).to_be_visible()
    assert projector.locator(".side .name").evaluate_all(
        "all => all.every(n => n.scrollWidth <= n.clientWidth)"
    )
