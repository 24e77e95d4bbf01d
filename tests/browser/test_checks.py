"""The checks of pages find the faults that they are for."""

import pytest

from tests.browser.checks import barriers, overflow
from tests.browser.conftest import PHONE

pytestmark = [pytest.mark.layout, pytest.mark.browser]
WORD = "W" * 40
FAULTS = {
    f"<p>{WORD}</p>": "px wide",
    f'<button style="width: 50px">{WORD[:9]}</button>': "spills out of <button",
    f'<div style="width: 50px; overflow: hidden">{WORD}</div>': "is clipped",
    f'<div style="width: 50px; border: solid">{WORD[:9]}</div>': "spills out of <div",
}
HARMLESS = [
    f'<div style="overflow: auto">{WORD}</div>',
    f'<div style="overflow: hidden; text-overflow: ellipsis">{WORD}</div>',
    f"<div hidden>{WORD}</div>",
]


def test_the_checks_find_planted_faults(browsers):
    page = browsers.open({"viewport": PHONE["viewport"]})
    for html, fault in FAULTS.items():
        page.set_content(html)
        assert fault in " ".join(overflow(page)), html
    page.set_content("".join(HARMLESS))
    assert overflow(page) == []
    page.set_content("<button></button>")
    assert "button-name" in " ".join(barriers(page))
