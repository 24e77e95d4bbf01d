"""Signing in at a real OpenID Connect provider, on loopback."""

import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.playing import button, signed_in
from tests.node import node_modules

pytestmark = [pytest.mark.browser, pytest.mark.server]


@pytest.fixture
def provider(site):
    command = ["node", Path(__file__).with_name("provider.mjs"), node_modules(), site.folder / "data/address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        site.env |= {
            "DUELS_OIDC_ISSUER": process.stdout.readline().strip(),
            "DUELS_OIDC_CLIENT_ID": "duels",
            "DUELS_OIDC_CLIENT_SECRET": "a secret",
            "DUELS_OIDC_NAME": "Acme",
        }
        yield process
        process.kill()


def leave_for_the_provider(browsers, path="/login"):
    page = browsers.open(PHONE)
    page.route(re.compile("^https://"), lambda route: route.abort())  # its pages ask for a web font
    page.goto(path)
    page.get_by_role("link", name="Continue with Acme").click()
    return page


def sign_in_there(page, name):
    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill("anything")
    button(page, "Sign-in").click()
    button(page, "Continue").click()
    return page


def test_a_newcomer_never_gets_the_account_that_has_their_name(site, browsers, provider):
    site.serve().sign_up("ada")
    page = sign_in_there(leave_for_the_provider(browsers, "/login?next=/rules"), "ada")
    expect(page.get_by_label("Username")).to_have_value("ada")
    button(page, "Sign up").click()
    expect(page.get_by_role("alert")).to_contain_text("That name is taken")
    page.get_by_label("Username").fill("lovelace")
    button(page, "Sign up").click()
    page.wait_for_url("**/rules")

    page = sign_in_there(leave_for_the_provider(browsers), "ada")
    expect(page.get_by_role("heading", name="Ready, lovelace?")).to_be_visible()
    site.duelctl("player", "ban", "lovelace")
    expect(
        sign_in_there(leave_for_the_provider(browsers), "ada").get_by_text("no longer sign in")
    ).to_be_visible()


def test_a_player_connects_their_account_and_nobody_else_can_take_that_login(site, browsers, provider):
    site.serve()
    for name, outcome in (("ada", "It is connected to Acme."), ("bob", "belongs to another account")):
        page, _ = signed_in(browsers, name, PHONE)
        page.route(re.compile("^https://"), lambda route: route.abort())
        page.get_by_role("link", name="Account").click()
        button(page, "Connect to Acme").click()
        expect(sign_in_there(page, "one-login").get_by_text(outcome)).to_be_visible()
    page = sign_in_there(leave_for_the_provider(browsers), "one-login")
    expect(page.get_by_role("heading", name="Ready, ada?")).to_be_visible()


def test_a_refusal_a_foreign_answer_a_closed_site_and_a_dead_provider_sign_nobody_in(
    site, browsers, provider
):
    site.serve(DUELS_SIGNUP="closed")
    page = leave_for_the_provider(browsers)
    page.get_by_role("link", name="Cancel").click()
    expect(page.get_by_text("was cancelled, or failed")).to_be_visible()
    assert page.goto("/login/oidc/callback?code=a&state=b").status == 400
    expect(
        sign_in_there(leave_for_the_provider(browsers), "nina").get_by_text("Sign-up is closed")
    ).to_be_visible()

    provider.kill()
    site.kill()
    site.serve()
    expect(leave_for_the_provider(browsers).get_by_text("was cancelled, or failed")).to_be_visible()
    assert site.duelctl("player", "list", "nina") == []
