"""What a stage is drawn from: its brackets or tables, and the rounds of matches in those."""

from msgspec import Struct

from duels.web.paging import Page
from tournaments.layout.cards import Card
from tournaments.layout.links import Link
from tournaments.shapes import Standing


class Round(Struct):
    """`is_over` and `is_in_play` speak for the matches that are shown."""

    title: str
    cards: Page[Card]
    is_over: bool
    is_in_play: bool
    merges: bool = False  # each two of its matches feed one of the next round


class Part(Struct):
    """A bracket, or a table with its rounds. If it `is_paged`, `links` lead to the rounds left out."""

    title: str
    rounds: list[Round]
    is_tree: bool = False
    is_paged: bool = False
    links: list[Link] = []
    anchor: str = ""
    table: Page[Standing] | None = None
    tiebreaks: list[str] = []
    advance: int = 0


class StageLayout(Struct):
    """`links` lead to the brackets or groups that are left out."""

    title: str
    anchor: str
    parts: list[Part]
    links: list[Link] = []
    groups: Page[int] | None = None
