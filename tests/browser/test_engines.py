"""A duel in the other two browser engines."""

import pytest

from tests.browser import engines
from tests.browser.agreement import assert_agrees
from tests.browser.deals import eventful_client_seed
from tests.helpers import eventually
from tests.server import PASSWORD

pytestmark = [pytest.mark.layout, pytest.mark.browser, pytest.mark.server]


@pytest.mark.parametrize("engine", [engines.firefox, engines.webkit])
def test_a_player_signs_in_waits_plays_and_checks_the_deal(shared_site, tmp_path, engine):
    site = shared_site
    first, second = (site.sign_up(f"{engine.__name__}{seat}") for seat in (1, 2))
    duel = first.open(against=second)

    with engine(tmp_path) as page:

        def press(*selectors):
            for selector in selectors:
                page.click(selector)

        def act(*selectors):
            step = second.get(game)["step"]
            press(*selectors)
            eventually(lambda: second.get(game)["step"] > step)
            assert_agrees(page, second, duel)

        game = f"/duels/{duel}/games/{second.name}"
        page.goto(f"{site.url}/login?next=/duels/{duel}")
        page.type("[name=username]", second.name)
        page.type("[name=password]", PASSWORD)
        press("main .primary")
        eventually(lambda: page.evaluate("() => location.pathname") == f"/duels/{duel}")
        first.start(duel, body={"client_seed": eventful_client_seed(site, duel)})
        assert_agrees(page, second, duel)
        first.play(duel)
        press("#notice .primary", ".chips [data-chip='250']")
        act("#deal")
        act("#deal")
        act("[data-action=split]")
        while "stand" in second.get(game)["legal"]:
            act("[data-action=stand]")

        page.goto("about:blank")
        eventually(lambda: second.get(game)["away_until"])
        page.goto(f"{site.url}/duels/{duel}")
        eventually(lambda: not second.get(game)["away_until"])
        for _ in range(4):
            act("#repeat", "#deal")
            act("[data-action=stand]")
        assert second.get(game)["end"] == "completed"
        press("#check")
        page.find("#check-result.good")
        page.find(".review")
