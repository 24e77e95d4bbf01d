"""Cards, written rank then suit ("AS", "TH"), and what they count."""

from collections.abc import Sequence

Card = str

RANKS = "A23456789TJQK"
SUITS = "SHDC"
VALUES = {rank: min(index + 1, 10) for index, rank in enumerate(RANKS)}
TWENTY_ONE = 21


def card_numbered(number: int) -> Card:
    """
    >>> card_numbered(0), card_numbered(22), card_numbered(311)
    ('AS', 'TH', 'KC')
    """
    return RANKS[number % 13] + SUITS[number % 52 // 13]


def rank(card: Card) -> str:
    return card[0]


def total(cards: Sequence[Card]) -> int:
    """An ace counts 11 where that does not bust, else 1.

    >>> total(["AS", "6D"]), total(["AS", "6D", "KH"])
    (17, 17)
    """
    hard, has_ace = 0, False
    for card in cards:
        hard += VALUES[card[0]]
        has_ace = has_ace or card[0] == "A"
    return hard + 10 if has_ace and hard + 10 <= TWENTY_ONE else hard


def is_soft(cards: Sequence[Card]) -> bool:
    """Whether an ace is counting 11."""
    return total(cards) != sum(VALUES[rank(card)] for card in cards)


def is_two_card_21(cards: Sequence[Card]) -> bool:
    return len(cards) == 2 and total(cards) == TWENTY_ONE
