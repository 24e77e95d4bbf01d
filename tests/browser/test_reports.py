import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_fits
from tests.browser.conftest import PHONE
from tests.browser.playing import button, signed_in
from tests.duels.cheats import feed

pytestmark = [pytest.mark.browser, pytest.mark.server]


def test_a_player_reports_a_duel_from_a_phone_and_an_operator_dismisses_it(site, browsers, picture):
    site.serve()
    page, _ = signed_in(browsers, "eve", PHONE)
    duels = feed(site.sign_up("ada"), site.sign_up("bob"), 6)
    page.goto(f"/duels/{duels[0]}")
    page.get_by_text("Report this duel").tap()
    page.get_by_label("What looks wrong?").fill("<b>Bob</b> always leaves")
    picture(page, "report-phone")
    assert_fits(page)
    assert_accessible(page)
    button(page, "Send the report").dblclick()
    expect(page.locator("#reported")).to_have_text("Thank you. The operators have your report.")

    admin = browsers.operator()
    admin.get_by_role("link", name="suspicions or reports of cheating").click()
    expect(admin.locator("q")).to_have_text(["<b>Bob</b> always leaves"])
    expect(admin.locator(".log").first).to_contain_text("bob may be losing to ada on purpose")
    picture(admin, "suspicions")
    assert_fits(admin)
    assert_accessible(admin)
    admin.get_by_role("link", name="Dismiss").last.click()
    button(admin, "Confirm").click()
    expect(admin.locator(".messagelist")).to_contain_text("Dismiss a report: done.")
    assert site.duelctl("player", "reports") == []
