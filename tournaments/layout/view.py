"""Who is looking at a tournament, which part they asked for, and how much of it a page has room for."""

import re
from collections.abc import Callable

from django.http import QueryDict
from msgspec import Struct

from tournaments.rules.tournament import Stage, Tournament

MAX_BYTES = 250_000  # of brackets and tables, so that a page stays under 300 kB
LINES_AROUND_A_PLAYER = 5  # of a long table, so that their matches are in sight on a phone
_CHOICE = re.compile(r"(stage|bracket|round|entries|holding-up|page-[\w-]{1,30})=\w{1,12}", re.ASCII)
_MOST_CHOICES = 12


class Limits(Struct, frozen=True):
    """`matches` and `lines` are those of one round and of one table."""

    matches: int
    lines: int
    groups: int


class Room(Struct, frozen=True):
    """Up to `whole` matches are drawn all at once. More are drawn a `page` at a time."""

    whole: int
    page: Limits
    tallest_past_round: int = 2  # a tree that opens at a later round also shows those this short
    has_cross_tables: bool = True


SMALL = Limits(matches=64, lines=128, groups=16)
ROOMY = Room(whole=256, page=Limits(matches=32, lines=50, groups=1))
TIGHT = Room(whole=0, page=ROOMY.page)
PROJECTED = Room(whole=256, page=SMALL, tallest_past_round=8, has_cross_tables=False)


class View(Struct, frozen=True):
    """With a `player`, only their matches are shown. Each list opens at them, or else at the `reader`."""

    t: Tournament
    query: QueryDict
    room: Room
    player: int | None = None
    reader: int | None = None

    @property
    def opens_at(self) -> int | None:
        return self.player or self.reader

    @property
    def is_small(self) -> bool:
        """So that all of it is drawn, and it looks the same to every reader."""
        return self.t.players <= SMALL.lines and self.fits(*self.t.stages)

    def fits(self, *stages: Stage) -> bool:
        widths = [width for stage in stages for section in stage.widths.values() for width in section]
        return sum(widths) <= self.room.whole and all(map(_is_small, stages))

    def lines_on_a_page(self, total: int) -> int:
        if self.room.whole and total <= SMALL.lines:
            return SMALL.lines
        lines = self.room.page.lines
        return min(lines, LINES_AROUND_A_PLAYER) if self.player and total > SMALL.lines else lines


def _is_small(stage: Stage) -> bool:
    widest = max((width for section in stage.widths.values() for width in section), default=0)
    if stage.group_count > 1:
        return stage.group_count <= SMALL.groups
    return widest <= SMALL.matches and (stage.plan.is_knockout or stage.size <= SMALL.lines)


def choices_in(asked: QueryDict, player: str = "") -> QueryDict:
    """Only what chooses a part, since every link repeats it, and a cached page takes it to other readers."""
    names = [name for name in sorted(asked) if _CHOICE.fullmatch(f"{name}={asked[name]}")]
    query = QueryDict(mutable=True)
    query.update({name: asked.get(name, "") for name in names[:_MOST_CHOICES]})
    if player:
        query["player"] = player
    return query


def drawn_to_fit(draw: Callable[[Room], str], room: Room) -> str:
    """Long names and matches of many duels can make even a small tournament too heavy to send whole."""
    html = draw(room)
    return html if len(html.encode()) <= MAX_BYTES else draw(TIGHT)
