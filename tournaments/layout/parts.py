"""What a stage is drawn from: its brackets or tables, and the rounds of matches in those."""

from datetime import datetime

from msgspec import Struct

from duels.web.paging import Page
from tournaments.layout.cards import Card
from tournaments.layout.cross_tables import CrossLine
from tournaments.layout.links import Link
from tournaments.shapes import Standing


class Round(Struct):
    """`is_over` and `is_in_play` speak for the matches that are shown."""

    title: str
    cards: Page[Card]
    is_over: bool
    is_in_play: bool
    merges: bool = False  # each two of its matches feed one of the next round

    @property
    def opens_at(self) -> datetime | None:
        """In a league, until it has opened."""
        to_come = [card.match.opens_at for card in self.cards if not card.match.decided_by]
        return min(filter(None, to_come)) if self.closes_at and to_come and all(to_come) else None

    @property
    def closes_at(self) -> datetime | None:
        return min(filter(None, (card.match.closes_at for card in self.cards)), default=None)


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
    cross_table: list[CrossLine] = []

    @property
    def has_moves(self) -> bool:
        return any(line.moves for line in self.table or ())


class StageLayout(Struct):
    """`links` lead to the brackets or groups that are left out."""

    title: str
    anchor: str
    parts: list[Part]
    links: list[Link] = []
    groups: Page[int] | None = None
    is_arena: bool = False
