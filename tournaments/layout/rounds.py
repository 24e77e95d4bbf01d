"""Reading the rounds of one bracket or table: all of them, one player's, or a page of one."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from duels.web.paging import Page
from tournaments import selectors, shapes
from tournaments.layout import links, titles
from tournaments.layout.cards import Card, card
from tournaments.layout.parts import Round
from tournaments.layout.view import View
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage, Tournament


def cards_of(t: Tournament, matches: Sequence[Match]) -> list[Card]:
    disqualified = selectors.disqualified_among(t, [player for match in matches for player in match.seated])
    plans = [t.stages[match.stage - 1].plan_of(match).as_fields() for match in matches]
    shown = selectors.matches(t, matches)
    return [card(match, plan, disqualified) for match, plan in zip(shown, plans, strict=True)]


class Rounds:
    """`section` is a bracket's name, a group's number, or empty for a stage's only table."""

    def __init__(self, view: View, stage: Stage, section: str, count: int) -> None:
        self.view, self.stage, self.section, self.count = view, stage, section, count
        self.plan = stage.plan.as_fields()
        self.anchor = f"rounds-{stage.number}-{section or 0}"

    @cached_property
    def own(self) -> list[Match]:
        """The matches of the player that the view opens at."""
        player = self.view.opens_at
        played = self.view.t.matches_played_by(player, self.stage.number) if player else []
        return [match for match in played if match.section == self.section]

    def starting_at(self, first: int) -> list[Round]:
        numbers = range(first, self.count + 1)
        return self.holding([match for number in numbers for match in self._read(number, slice(None))])

    def holding(self, matches: Sequence[Match]) -> list[Round]:
        by_round = groupby(cards_of(self.view.t, matches), lambda card: card.match.round)
        return [self._round(number, Page("", list(cards), 0, "", "")) for number, cards in by_round]

    def page_of(self, number: int, width: int) -> Round:
        def own_index() -> int | None:
            own = next((match for match in self.own if match.round == number), None)
            first = self._read(number, slice(0, 1)) if own else []
            return own.position - first[0].position if own and first else None

        cards = links.numbered_page(
            lambda part: cards_of(self.view.t, self._read(number, part)),
            self.view.query,
            f"page-round-{self.stage.number}-{self.section or 0}-{number}",
            total=width,
            size=self.view.room.page.matches,
            showing=own_index,
        )
        return self._round(number, cards)

    def asked(self) -> int | None:
        return links.number_asked(self.view.query, "round", self.count)

    def links_from(self, current: int) -> list[links.Link]:
        # A chosen round stays chosen when the tournament moves on to another stage or bracket.
        within = {
            "stage": self.stage.number,
            "bracket": self.section if self.stage.plan.is_knockout else None,
        }
        pages = {name: None for name in self.view.query if name.startswith("page-round")}

        def to(number: int) -> str:
            return links.href(self.view.query, self.anchor, round=number, **within, **pages)

        return links.numbered(self.count, current, to, self._title)

    def _read(self, number: int, part: slice) -> list[Match]:
        return selectors.part_of_round(self.view.t, self.stage.number, self.section, number, part)

    def _title(self, number: int) -> str:
        return titles.round_title(self.plan, self.section, number, self.count)

    def _round(self, number: int, cards: Page[Card]) -> Round:
        return Round(
            title=self._title(number),
            cards=cards,
            is_over=all(card.match.decided_by for card in cards),
            is_in_play=any(_is_in_play(card.match) for card in cards),
        )


def _is_in_play(match: shapes.Match) -> bool:
    """Or next. In a league every match to come has a date."""
    return match.status == "playing" or bool(match.opens_at and not match.closes_at)
