"""Notifications from end to end: a real worker, mail server and service worker.

Chromium's own push service is on the internet. So `Device` stands in for it, and what that decrypts is handed
to the service worker through the DevTools protocol.
"""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.playing import button, signed_in
from tests.helpers import eventually
from tests.outbox.receivers import Device, Mailbox, path_in
from tests.server import PASSWORD

pytestmark = [pytest.mark.browser, pytest.mark.server]

SUBSCRIBE_AT_OUR_SERVICE = """
const json = %s;
const subscription = { ...json, toJSON: () => json, unsubscribe: async () => localStorage.removeItem("key") };
if (window.PushManager) {
  PushManager.prototype.getSubscription = async () => (localStorage.getItem("key") ? subscription : null);
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.setItem("key", applicationServerKey.length);
    return subscription;
  };
}
"""
# Chromium can drop a notification if it is asked for the list while it is still showing it.
AWAIT_SHOWING = """() => {
  const show = registration.showNotification.bind(registration);
  self.shown = new Promise((resolve) => {
    registration.showNotification = (...what) => show(...what).then(resolve);
  });
}"""
SHOWN = """async () => {
  await Promise.race([shown, new Promise((resolve) => setTimeout(resolve, 60_000))]);
  return (await registration.getNotifications()).map(({ title, data }) => [title, data]);
}"""


def test_a_player_with_no_page_open_is_called_by_the_service_worker(site, browsers):
    site.serve(DUELS_WEBHOOKS_PRIVATE="on")
    ada, (page, bob) = site.sign_up("ada"), signed_in(browsers, "bob", PHONE, permissions=["notifications"])
    with Device() as device:
        page.add_init_script(SUBSCRIBE_AT_OUR_SERVICE % json.dumps(device.subscription))
        page.get_by_role("link", name="Notifications").click()
        with page.context.expect_event("serviceworker") as worker:
            button(page, "Turn on").dblclick()
        expect(button(page, "Turn off")).to_be_visible()
        assert eventually(device.titles) == ["Notifications are on"]
        page.get_by_role("checkbox", name="I am invited to a duel").uncheck()
        expect(page.get_by_text("Saved.")).to_be_visible()
        assert "invitation" not in bob.get("/me/notifications")["by_push"]

        tools = page.context.new_cdp_session(page)
        assert tools.send("Page.getAppManifest")["errors"] == []
        registrations = []
        tools.on(
            "ServiceWorker.workerRegistrationUpdated", lambda e: registrations.extend(e["registrations"])
        )
        tools.send("ServiceWorker.enable")
        eventually(lambda: page.wait_for_timeout(50) or registrations)
        page.goto("about:blank")
        ada.leave(duel := ada.open())
        bob.post(f"/duels/{duel}/join")
        [message] = eventually(device.news)
        push = {"origin": site.url, "registrationId": registrations[0]["registrationId"]}
        worker.value.evaluate(AWAIT_SHOWING)
        tools.send("ServiceWorker.deliverPushMessage", push | {"data": json.dumps(message)})
        assert worker.value.evaluate(SHOWN) == [["ada has played. It is your turn", f"/duels/{duel}"]]

        with page.expect_response("**/looking") as looking:
            page.goto(message["url"])
        assert looking.value.status == 204
        page.goto("/notifications")
        button(page, "Turn off").click()
        expect(button(page, "Turn on")).to_be_visible()
    assert bob.get("/me/notifications")["subscriptions"] == []


def test_a_player_gives_an_address_and_later_resets_their_password_by_it(site, browsers):
    with Mailbox() as mailbox:
        site.serve(EMAIL_URL=mailbox.url, DUELS_EMAIL_FROM="The club <club@example.org>")
        page, _ = signed_in(browsers, "bob", PHONE)
        page.goto("/notifications")
        page.get_by_label("Email address").fill("bob@example.org")
        page.get_by_label("Your password here").fill(PASSWORD)
        button(page, "Send me a link").click()
        [mail] = eventually(mailbox.news)
        assert mail["From"] == "The club <club@example.org>"

        elsewhere = browsers.open(PHONE)
        elsewhere.goto(path_in(mail, "confirm"))
        button(elsewhere, "Confirm").click()
        expect(elsewhere.get_by_role("heading", name="Your address is confirmed")).to_be_visible()
        elsewhere.goto("/login")
        elsewhere.get_by_role("link", name="Forgot your password?").click()
        elsewhere.get_by_label("Email address").fill("bob@example.org")
        button(elsewhere, "Send me a link").click()
        elsewhere.goto(path_in(eventually(mailbox.news)[0], "password"))
    for field in elsewhere.locator("input[type=password]").all():
        field.fill("a fresh shoe, please")
    elsewhere.keyboard.press("Enter")
    expect(elsewhere.get_by_role("heading", name="Ready, bob?")).to_be_visible()
