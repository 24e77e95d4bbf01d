"""Sitting at a table in a browser."""

import httpx

from tests.browser.conftest import DESKTOP
from tests.server import PASSWORD

# Moves one duel on to its next deadline, so that no test has to race a short clock.
_RUN_OUT = """
from duels.services import writer
from ledger.locks import writing
with writing():
    duel = writer.lock({duel!r})
    duel.now = duel.state.due_at
    duel.run(writer.overdue_command(duel.state))
"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def chip(page, value):
    return page.locator(f".chips [data-chip='{value}']")


def stakes(page):
    return [stake.inner_text() for stake in page.locator(".stake").all()]


def stand_to_the_end_of_the_hand(page):
    ready = page.locator("[data-action=stand]:enabled, #deal:enabled:visible, #notice:visible")
    while ready.get_attribute("data-action"):
        ready.click()


def session_of(site, name):
    """The cookies of a browser that has signed in."""
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as http:
        http.get("/login")
        form = {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": http.cookies["csrftoken"]}
        assert http.post("/login", data=form).status_code == 302
        return [{"name": name, "value": value, "url": site.url} for name, value in http.cookies.items()]


def signed_in(browsers, name, size=DESKTOP, **options):
    """A new player's page, in the lobby, and their client of the API."""
    api = browsers.site.sign_up(name)
    page = browsers.open(size, **options)
    page.context.add_cookies(session_of(browsers.site, name))
    page.goto("/")
    return page, api


def sign_in(page, name):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")


def run_out(site, duel):
    done = site.run("shell", "--no-imports", "--command", _RUN_OUT.format(duel=duel))
    assert done.returncode == 0, done.stderr
