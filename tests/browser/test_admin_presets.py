"""An organiser with only a phone sets up a weekly arena and a monthly league."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_fits
from tests.browser.conftest import PHONE
from tests.helpers import eventually

pytestmark = [pytest.mark.browser, pytest.mark.server]


@pytest.fixture
def page(site, browsers):
    site.serve()
    phone = browsers.open(PHONE, timezone_id="Europe/Rome")
    phone.context.add_cookies(browsers.operator().context.cookies())
    phone.goto("/admin/")
    return phone


def tap(page, name):
    page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name)).first.tap()
    page.wait_for_load_state()


def field(page, name):
    return page.locator(f"[data-name={name}]")


def expect_fields(page, *, shown="", hidden=""):
    for name in shown.split():
        expect(field(page, name)).to_be_visible()
    for name in hidden.split():
        expect(field(page, name)).to_be_hidden()


def test_a_weekly_arena(site, page, picture):
    tap(page, "Add a schedule")
    tap(page, "Weekly arena")
    expect_fields(
        page,
        shown="days at stages_0_duration_seconds stages_0_max_duels",
        hidden="day cron promote stages_0_duels stages_0_scoring stages_0_break_seconds "
        "stages_0_round_seconds",
    )
    page.get_by_label("Sat", exact=True).check()
    page.locator("[name=stages_0_duration_seconds]").fill("2")
    page.get_by_label("Entry code").fill("club night")

    lists = field(page, "stages_0_tiebreaks").locator("select:visible")
    expect(lists).to_have_count(1)
    lists.first.select_option(label="Most matches won")
    expect(lists.nth(1).locator("option:enabled")).to_have_text(
        ["Then…", "Average score in a game", "Better seed"]
    )
    assert_fits(page)
    assert_accessible(page)
    picture(page, "preset-arena")
    tap(page, "Review")
    expect(page.locator(".consequences")).to_contain_text("Stage 1: Arena, for 2 h, ties broken by wins.")
    tap(page, "Confirm")
    expect(page.get_by_role("heading", name="Next runs")).to_be_visible()
    [made] = site.duelctl("schedule", "list")
    assert (made["cron"], made["timezone"]) == ("0 18 * * 6,0", "Europe/Rome")
    assert made["tournament"]["has_entry_code"]


def test_a_monthly_league_and_a_first_season_with_divisions(site, page, picture, tmp_path):
    tap(page, "Add a schedule")
    tap(page, "Monthly league")
    expect_fields(
        page,
        shown="day at promote stages_0_grouping stages_0_round_seconds",
        hidden="days cron stages_0_break_seconds stages_0_duration_seconds stages_0_rounds",
    )
    page.get_by_label("Keep the players").uncheck()
    expect_fields(page, hidden="promote")
    page.get_by_label("Keep the players").check()
    page.get_by_label("Minutes open for entries").fill("50000")  # over a month, so a season is open today
    assert_fits(page)
    picture(page, "preset-league")
    tap(page, "Review")
    expect(page.locator(".consequences")).to_contain_text("3 divisions, rounds of 7 days")
    tap(page, "Confirm")
    expect(page.get_by_text("Between two divisions, 1 goes up").first).to_be_visible()
    [made] = site.duelctl("schedule", "list")
    assert (made["cron"], made["carry_over"], made["promote"]) == ("0 18 1 * *", True, 1)

    runs = page.locator("#made + table a")
    eventually(lambda: page.reload() and runs.count())
    runs.last.tap()
    roster = tmp_path / "members.csv"
    roster.write_text("username,division\n" + "".join(f"member{n},{'ABC'[n % 3]}\n" for n in range(13)))
    tap(page, "Import a roster")
    page.get_by_label("File").set_input_files(roster)
    page.get_by_label("Create accounts").check()
    tap(page, "Review")
    expect(page.locator(".consequences")).to_contain_text("Players entered: 12. Put on the waiting list: 1.")
    tap(page, "Confirm")
    expect(page.get_by_role("heading", name="Password links")).to_be_visible()
    tap(page, "Monthly league")
    expect(page.locator("#entries tr", has_text="member12")).to_contain_text("waiting list")
    assert_fits(page)
    picture(page, "preset-season")
    tap(page, "Start")
    expect(page.locator(".consequences")).to_contain_text("Each of its 3 rounds lasts")
    tap(page, "Confirm")
    expect(page.get_by_text("Its calendar lasts 21 days")).to_be_visible()
    assert_fits(page)
    picture(page, "preset-season-running")


def test_one_tournament_asks_for_a_zone_only_while_it_is_a_league(site, page, picture):
    tap(page, "Create a tournament")
    expect_fields(page, shown="entry_code stages_0_break_seconds", hidden="timezone")
    tap(page, "Club evening")
    expect_fields(page, shown="stages_0_rounds stages_1_final_duels", hidden="entry_code min_rating timezone")
    picture(page, "preset-evening")
    page.locator("[name=stages_0_round_seconds]").fill("1")
    expect_fields(page, shown="timezone", hidden="stages_0_break_seconds")
    tap(page, "Review")
    tap(page, "Confirm")
    expect(page.get_by_role("heading", name="Club evening")).to_be_visible()
    [made] = site.duelctl("tournament", "list")
    assert (made["timezone"], made["stages"][0]["round_seconds"]) == ("Europe/Rome", 86_400)
