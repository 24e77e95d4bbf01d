"""An arena: its table, and its duels from the latest back."""

from django.utils.translation import gettext as _
from msgspec.structs import replace

from tournaments import selectors
from tournaments.layout import links, tables
from tournaments.layout.parts import Round, StageLayout
from tournaments.layout.rounds import cards_of
from tournaments.layout.view import View
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage

DUELS_ON_A_PAGE = 12


def laid_out(view: View, stage: Stage, title: str) -> StageLayout:
    anchor = f"stage-{stage.number}"
    if not stage.size:
        return StageLayout(title, anchor, [])
    own = view.t.line_of(view.player, stage.number) if view.player else None
    total = len(own.matches) if own else sum(stage.widths.get("", ()))

    def latest(part: slice) -> list[Match]:
        """An arena is the first stage, so its matches are the tournament's first."""
        back = slice(max(0, total - part.stop), max(0, total - part.start))
        return (view.t.matches_named(own.matches[back]) if own else selectors.find_matches(view.t, back))[
            ::-1
        ]

    cards = links.numbered_page(
        lambda part: cards_of(view.t, latest(part)),
        view.query,
        "page-duels",
        total=total,
        size=DUELS_ON_A_PAGE,
    )
    duels = [Round(_("Latest duels"), cards, is_over=False, is_in_play=True)] if cards else []
    part = tables.table_alone(view, stage, None)
    part = replace(part, rounds=duels, is_paged=True, anchor="latest-duels")
    return StageLayout(title, anchor, [part], is_arena=True)
