"""A play: the cards and the stake in one box, or in one half of a split."""

from msgspec import Struct

from duels.rules.card import Card, is_two_card_21, rank
from duels.rules.events import Outcome


class Play(Struct, frozen=True, omit_defaults=True):
    box: int
    lane: int
    stake: int
    cards: tuple[Card, ...] = ()
    drawn: int = 0  # from its own lane, which a split makes differ from len(cards)
    was_split: bool = False
    ended: bool = False
    outcome: Outcome | None = None
    returned: int | None = None

    @property
    def is_blackjack(self) -> bool:
        return is_two_card_21(self.cards) and not self.was_split

    @property
    def may_double(self) -> bool:
        return len(self.cards) == 2

    @property
    def may_split(self) -> bool:
        return len(self.cards) == 2 and rank(self.cards[0]) == rank(self.cards[1]) and not self.was_split
