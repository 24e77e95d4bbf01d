"""Stages, their brackets or groups, and the rounds of matches in those. Whatever is long comes in pages."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from django.http import QueryDict
from msgspec import Struct

from duels.web.paging import Page, page_of
from tournaments.layout import titles
from tournaments.layout.cards import Card, card
from tournaments.shapes import Full, Match, Standing

MAX_MATCHES_IN_A_ROUND = 64
MAX_LINES = 128
MAX_GROUPS = 16


class Round(Struct):
    title: str
    cards: Page[Card]
    is_over: bool
    is_in_play: bool
    merges: bool = False  # each two of its matches feed one of the next round


class Part(Struct):
    """A bracket, or a table with its rounds."""

    title: str
    rounds: list[Round]
    is_tree: bool = False
    table: Page[Standing] | None = None
    tiebreaks: list[str] = []
    advance: int = 0


class StageLayout(Struct):
    title: str
    parts: list[Part]
    groups: Page[int] | None = None


def stages(full: Full, player: str = "", query: QueryDict | None = None) -> list[StageLayout]:
    """The latest first. With a player, only their matches and their group. The query chooses the pages."""
    numbers = range(len(full.stages), 0, -1)
    return [_Stage(full, number, player, query or QueryDict()).laid_out() for number in numbers]


def page_of_lines(lines: Sequence[Standing], player: str, query: QueryDict, name: str) -> Page[Standing]:
    """Unless the query asks for another, the page that the player is on."""
    at = next((index for index, line in enumerate(lines) if line.player == player), 0)
    return page_of(lambda part: lines[part], MAX_LINES, query, name, showing=at)


class _Stage:
    def __init__(self, full: Full, number: int, player: str, query: QueryDict) -> None:
        self.number, self.player, self.query = number, player, query
        self.title = titles.stage_title(full.tournament.stages, number)
        self.plan, self.table = full.tournament.stages[number - 1], full.stages[number - 1]
        self.matches = [m for m in full.matches if m.stage == number]
        self.shown = [m for m in self.matches if not player or player in m.players]

    def laid_out(self) -> StageLayout:
        if titles.is_knockout(self.plan):
            brackets = (self._bracket(*named) for named in titles.bracket_titles(self.plan).items())
            return StageLayout(self.title, [part for part in brackets if part.rounds])
        numbers = sorted({match.group or 0 for match in self.shown})
        groups = page_of(lambda part: numbers[part], MAX_GROUPS, self.query, f"page-groups-{self.number}")
        return StageLayout(self.title, [self._group(group) for group in groups], groups)

    def _bracket(self, bracket: str, title: str) -> Part:
        last_round = max((match.round for match in self.matches if match.bracket == bracket), default=0)
        rounds = self._rounds([match for match in self.shown if match.bracket == bracket], last_round)
        for round, following in pairwise(rounds):
            round.merges = len(round.cards) == 2 * len(following.cards)
        return Part(title, rounds, is_tree=not self.player and all(round.cards.is_whole for round in rounds))

    def _group(self, group: int) -> Part:
        lines = [line for line in self.table if (line.group or 0) == group]
        return Part(
            title=titles.group_title(group) if len(lines) < len(self.table) else "",
            rounds=self._rounds([match for match in self.shown if (match.group or 0) == group]),
            table=page_of_lines(lines, self.player, self.query, f"page-table-{self.number}-{group}"),
            tiebreaks=[titles.tiebreak_name(name) for name in self.table[0].tiebreaks],
            advance=self.plan["advance"] or 0,
        )

    def _rounds(self, matches: Sequence[Match], last_round: int = 0) -> list[Round]:
        return [self._round(list(found), last_round) for _, found in groupby(matches, lambda m: m.round)]

    def _round(self, matches: Sequence[Match], last_round: int) -> Round:
        def cards(part: slice) -> list[Card]:
            return [card(match, self.plan) for match in matches[part]]

        first = matches[0]
        name = f"page-round-{self.number}-{first.bracket or first.group or 0}-{first.round}"
        return Round(
            title=titles.round_title(self.plan, first, last_round),
            cards=page_of(cards, MAX_MATCHES_IN_A_ROUND, self.query, name),
            is_over=all(match.decided_by for match in matches),
            is_in_play=any(match.status == "playing" or match.opens_at for match in matches),
        )
