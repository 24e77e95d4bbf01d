"""The Italian catalogs have every text, and the compiled ones are the ones that were written."""

import shutil
import subprocess
from gettext import GNUTranslations
from pathlib import Path

import pytest
from django.core.management import call_command

ROOT = Path(__file__).parents[2]


def catalog(path):
    with path.open("rb") as file:
        return {text: italian for text, italian in GNUTranslations(file)._catalog.items() if text}


@pytest.mark.skipif(not shutil.which("xgettext"), reason="Needs GNU gettext.")
@pytest.mark.parametrize(
    ("app", "domain"), [("duels", "django"), ("duels", "djangojs"), ("tournaments", "django")]
)
def test_every_text_is_translated_and_compiled(app, domain, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / app, tmp_path / app))
    call_command("makemessages", locale=["it"], domain=domain, no_obsolete=True, verbosity=0)
    source = Path(f"locale/it/LC_MESSAGES/{domain}.po")
    for flag in ("--untranslated", "--only-fuzzy"):
        assert subprocess.check_output(["msgattrib", flag, source], text=True) == ""
    subprocess.run(["msgfmt", "--check-format", "-o", "fresh.mo", source], check=True)
    assert catalog(Path("fresh.mo")) == catalog(source.with_suffix(".mo"))
