"""The list of a tournament's players."""

from msgspec.structs import replace

from duels.web.paging import Page, page_of
from tournaments import selectors
from tournaments.layout import links
from tournaments.layout.view import View
from tournaments.shapes import Entry

LEAVERS_ON_A_PAGE = 20


def entries(view: View, name: str) -> Page[Entry]:
    """Each seed is the one that its player starts with: given seeds only put players in order."""
    t, player = view.t, view.opens_at

    def own_index() -> int | None:
        return selectors.position_in_entries(t, player) if player else None

    def read(part: slice) -> list[Entry]:
        start = (own_index() or 0) if view.player else part.start
        found = enumerate(selectors.entries(t, part, player=view.player), start=start + 1)
        return [
            replace(entry, seed=None if entry.status == "waiting" else entry.seed and seed)
            for seed, entry in found
        ]

    total = 1 if view.player else t.players + (0 if t.stages else t.waiting)
    size = view.lines_on_a_page(total)
    return links.numbered_page(read, view.query, name, total=total, size=size, showing=own_index)


def leavers(view: View) -> Page[Entry]:
    """Before the start, those who are missing from `entries` and can be reinstated."""
    return page_of(
        lambda part: selectors.left_before_start(view.t, part), LEAVERS_ON_A_PAGE, view.query, "page-left"
    )
