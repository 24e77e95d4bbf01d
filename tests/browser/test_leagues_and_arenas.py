"""An arena and a league, played on a phone."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_fits
from tests.browser.conftest import PHONE
from tests.browser.playing import button, signed_in

pytestmark = [pytest.mark.browser, pytest.mark.server]
PATIENT = {"seeding": "entry", "start_seconds": 3_600}


@pytest.fixture(scope="module")
def site(shared_site):
    return shared_site


@pytest.fixture(scope="module")
def olga(site):
    return site.players("olga", staff=True)[0]


def create(olga, stage, **fields):
    definition = {"name": "Winter Cup", "stages": [stage], **PATIENT, **fields}
    return f"/tournaments/{olga.post('/tournaments', definition, expect=201)['id']}"


def start_and_leave(page, api):
    """Gives the duel's id."""
    button(page, "Start my game").tap()
    expect(button(page, "Leave")).to_be_enabled()
    api.act(duel := page.url.rpartition("/")[2], "leave")
    return duel


@pytest.mark.both_databases
def test_an_arena_leads_from_game_to_game_and_waits_live(browsers, olga, picture):
    stage = {"format": "arena", "duration_seconds": 3_600}
    path = create(olga, stage, entry_code="sesame", description="Drop in!\nRules: https://example.org/rules")
    olga.post(f"{path}/start")
    page, ada = signed_in(browsers, "ada", PHONE, reduced_motion="reduce")
    page.goto(path)
    page.get_by_label("Entry code").fill("barley")
    button(page, "Enter").tap()
    expect(page.get_by_role("alert")).to_contain_text("entry code is wrong")
    page.get_by_label("Entry code").fill("Sesame")
    button(page, "Enter").tap()
    button(page, "Play").tap()
    for _ in range(3):
        duel = start_and_leave(page, ada)
        expect(page.get_by_role("heading", name="Someone will answer this game")).to_be_visible()
        picture(page, "arena-first-game")
        button(page, "Next game").tap()
        expect(page).not_to_have_url(re.compile(duel))
    expect(page.get_by_role("heading", name="Waiting for another player")).to_be_visible()
    expect(button(page, "Play")).to_be_hidden()

    bob = browsers.site.sign_up("bob")
    olga.post(f"{path}/enter", {"player": "bob"})
    for _ in range(4):
        bob.play(bob.post(f"{path}/play")["id"])
    expect(page.locator(".own-line")).to_have_text(re.compile("^Place 2 of 2 · Points 0 · .* 0.0.3$"))
    expect(page.locator("tr.me")).to_contain_text("ada")
    expect(page.locator(".countdown")).to_have_text(re.compile(r"^\d+:\d\d$"))
    picture(page, "arena")
    assert_accessible(page)
    assert_fits(page)
    button(page, "Play").tap()
    duel = start_and_leave(page, ada)
    expect(page.get_by_role("heading", name="bob wins")).to_be_visible()
    picture(page, "arena-result")
    button(page, "Next game").tap()
    expect(page).not_to_have_url(re.compile(duel))
    expect(button(page, "Start my game")).to_be_enabled()


def test_a_league_shows_its_dates_in_the_readers_zone(browsers, olga, picture):
    stage = {
        "format": "round_robin",
        "groups": 2,
        "grouping": "tiers",
        "duels": 2,
        "round_seconds": 7 * 86_400,
    }
    path = create(olga, stage)
    abroad = {"timezone_id": "Asia/Tokyo", "locale": "en-GB"}
    page, cleo = signed_in(browsers, "cleo", PHONE, reduced_motion="reduce", **abroad)
    others = {name: browsers.site.sign_up(name) for name in ("dan", "eve", "fay", "gus", "hal", "ivy", "jo")}
    for api in (cleo, *others.values()):
        api.post(f"{path}/enter")
    olga.post(f"{path}/start")
    page.get_by_role("link", name="My fixtures").tap()
    rows = page.locator("#fixtures li")
    expect(rows).to_have_count(3)
    expect(rows.first).to_contain_text("2 duels to play")
    closes_at = datetime.fromisoformat(cleo.all(f"{path}/matches")[0]["closes_at"])
    expect(rows.first).to_contain_text(f"{closes_at.astimezone(ZoneInfo('Asia/Tokyo')):%H:%M}")
    expect(page.locator("#turn")).to_contain_text("You have a duel to start by")
    picture(page, "fixtures")
    assert_accessible(page)
    assert_fits(page)

    rows.first.get_by_role("link").tap()
    expect(page.locator("#notice .countdown")).to_have_text("6 days")
    duels = [start_and_leave(page, cleo)]
    page.get_by_role("link", name="Back to the tournament").tap()
    expect(page.locator("#next-step")).to_contain_text("You have 1 duel to start")
    picture(page, "league-next-step")
    page.go_back()
    expect(next_duel := page.get_by_role("link", name="Next duel of this match")).to_be_visible()
    expect(page.locator("#turn")).to_be_hidden()
    next_duel.tap()
    duels.append(start_and_leave(page, cleo))
    page.get_by_role("link", name="Back to the tournament").tap()
    for duel in duels:
        others["fay"].play(duel)
    expect(page.locator(".cross tr", has_text="fay").locator("td")).to_have_text(["", "1", "", ""])
    expect(page.get_by_role("heading", name="Next you meet eve")).to_be_visible()
    picture(page, "league")
    assert_accessible(page)
    assert_fits(page)


def test_an_arenas_game_that_was_never_started_says_so(browsers, olga):
    path = create(olga, {"format": "arena", "duration_seconds": 3_600}, start_seconds=1)
    olga.post(f"{path}/start")
    page, kim = signed_in(browsers, "kim", PHONE)
    kim.post(f"{path}/enter")
    page.goto(f"/duels/{kim.post(f'{path}/play')['id']}")
    expect(page.locator("#notice")).to_contain_text("It was not started in time")
