import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import PASSWORD, Site

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {
    "viewport": {"width": 390, "height": 760},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 2,
}
expect.set_options(timeout=20_000)


class Browsers:
    """Each page that it opens has cookies of its own. A script error or a blocked resource fails the test."""

    def __init__(self, chromium, site):
        self.chromium, self.site, self.errors = chromium, site, []

    def open(self, size=DESKTOP, **options):
        context = self.chromium.new_context(base_url=self.site.url, **size, **options)
        context.on("weberror", lambda error: self.errors.append(error.error.stack))
        context.on("console", lambda m: "Content Security Policy" in m.text and self.errors.append(m.text))
        return context.new_page()

    def operator(self, name="olga"):
        """Signed in to the admin the way a new operator is: by the link from `player create`."""
        [made] = self.site.duelctl("player", "create", name, "--staff")
        page = self.open(timezone_id="Europe/Rome")
        page.goto(made["link"])
        for field in page.locator("input[type=password]").all():
            field.fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("**/admin/")
        return page


@pytest.fixture
def browsers(site):
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path and not os.environ.get("CI"):
        pytest.skip("Install Chromium to run the browser tests.")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=quiet)
        browsers = Browsers(chromium, site)
        yield browsers
        chromium.close()
    assert browsers.errors == []


@pytest.fixture
def picture():
    """Saves screenshots in the folder that SCREENSHOTS names, if it is set."""

    def save(page, name, whole=True):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=whole, animations="disabled")

    return save


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory, migrated):
    """One running server for all the tests of a module, which then gives it the name `site`."""
    with Site(tmp_path_factory.mktemp("shared"), template=migrated) as site:
        yield site.serve(DUELS_RATE_LIMITS="off", DUELS_AWAY_SECONDS=600)
        assert "Traceback" not in site.log.read_text()
