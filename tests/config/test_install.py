"""The package works outside the checkout, with its static files and templates."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import Site

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_duelctl_serves_and_plays_the_demo(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip = [tmp_path / "venv/bin/pip", "--quiet"]
    package = f"git+file://{ROOT}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        [package] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--constraint", ROOT / "requirements.txt", package], check=True)

    with Site(tmp_path / "site", program=[tmp_path / "venv/bin/duelctl"]) as site:
        assert site.duelctl("demo")["ledger"]["ok"]
        site.serve()
        for page in ("/", "/admin/login/", "/api/v1/docs"):
            html = site.http.get(site.url + page, follow_redirects=True).raise_for_status().text
            files = re.findall(r'"(/static/[^"]+)"', html)
            assert files
            assert all(site.http.get(site.url + file).status_code == 200 for file in files)
