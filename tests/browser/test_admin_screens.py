"""The admin on a phone, and under a hasty finger."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_fits
from tests.helpers import eventually
from tests.outbox.receivers import Channel
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE, SWISS

pytestmark = [pytest.mark.browser, pytest.mark.server]
LONG = [f"{'W' * 29}{number}" for number in range(6)]


@pytest.mark.layout
def test_every_screen_fits_and_is_accessible(site, browsers, picture):
    site.serve(DUELS_WEBHOOKS_PRIVATE="on")
    page = browsers.operator("M" * 30)
    [otto], players = site.players("otto", staff=True), site.players(*LONG)
    cup = Evening(otto, players, LEAGUE | {"groups": 2, "advance": 2}, KNOCKOUT, start=False, name="W" * 100)
    coming = Evening(otto, players, SWISS, start=False, name="W" * 100)
    otto.post(f"{cup.path}/start")
    match, other = eventually(lambda: cup.playing)
    [duel], (first, second) = match["duels"], match["players"]
    cup[first].play(duel)
    cup[second].leave(duel)
    site.duelctl("duel", "extend", other["duels"][0], "--seconds", 5, "--reason", "W" * 200)
    site.duelctl("outage", "declare", "--from", "2020-01-01T10:00Z", "--reason", "W" * 200)
    timetable = {"name": "W" * 100, "cron": "0 20 * * 5", "opens_minutes": 10_080}
    (file := site.folder / "schedule.json").write_text(
        json.dumps(timetable | {"tournament": {"stages": [SWISS]}})
    )
    schedule = site.duelctl("schedule", "add", file)["id"]
    with Channel(500) as channel:
        channel.text = b"W" * 200
        hook = site.duelctl("webhook", "add", channel.url + "W" * 100, "--type", "tournament.cancelled")["id"]
        site.run("webhook", "test", hook)
        chat = site.duelctl("chat", "add", channel.apprise_url, "--tournament", cup.id)["id"]

    def check(name):
        assert_fits(page, at_each=lambda width: picture(page, f"admin-{name}-{width}"))
        assert_accessible(page)

    lists = ("tournaments/schedule", "duels/outage", "duels/duel", "players/player", "logbook/logentry")
    tournament = f"tournaments/tournament/{cup.id}"
    for name, address in {
        "front": "",
        **{path.partition("/")[2] + "-list": f"{path}/" for path in (*lists, "tournaments/tournament")},
        "tournament": f"{tournament}/change/",
        "coming": f"tournaments/tournament/{coming.id}/change/",
        "duel": f"duels/duel/{duel}/change/",
        "player": "players/player/3/change/",
        "schedule": f"tournaments/schedule/{schedule}/change/",
        **{name: f"outbox/webhook/{path}" for name, path in (("hooks", ""), ("add-hook", "add/"))},
        **{name: f"tournaments/chat/{path}" for name, path in (("chats", ""), ("add-chat", "add/"))},
        "hook": f"outbox/webhook/{hook}/change/",
        "chat": f"tournaments/chat/{chat}/change/",
        "create": "tournaments/tournament/add/",
        "edit-schedule": f"tournaments/schedule/{schedule}/decide/edit/",
        "outage": "duels/outage/add/",
        "roster": f"tournaments/tournament/{coming.id}/decide/roster/",
        "rule": f"{tournament}/decide/rule/?match={match['id']}",
        "withdraw": f"{tournament}/decide/withdraw/?player={LONG[0]}",
        "refused": f"{tournament}/decide/start/",
        "link": "players/player/3/decide/link/",
    }.items():
        assert page.goto(f"/admin/{address}").ok, name
        check(name)
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("heading", name="Password links")).to_be_visible()
    check("links")
    page.set_viewport_size({"width": 390, "height": 760})
    page.get_by_role("navigation", name="Lists").get_by_role("link", name="Players").click()
    expect(page.get_by_role("heading", name="Players")).to_be_visible()
    page.context.clear_cookies()
    page.goto("/admin/")
    check("login")


def test_a_double_tap_a_reload_and_a_changed_field(site, browsers):
    site.serve()
    page = browsers.operator()
    page.goto("/admin/players/player/add/")
    page.get_by_label("Usernames").fill("ada")
    page.get_by_role("button", name="Review").click()
    page.get_by_label("Usernames").fill("ada\nbob")
    expect(page.get_by_role("button", name="Confirm")).to_be_disabled()
    page.get_by_role("button", name="Review").click()

    # The first tap reaches the server, but the browser drops its answer for the second's.
    page.locator("form.decision").evaluate(
        "f => fetch('', { method: 'POST', body: new FormData(f) }).then(() => {})"
    )
    page.get_by_role("button", name="Confirm").dblclick()
    expect(page.locator("code")).to_have_count(2)
    links = page.locator("code").all_inner_texts()
    page.reload()
    assert page.locator("code").all_inner_texts() == links
    assert [entry["title"] for entry in site.duelctl("log", "bob")] == ["Add players"]
