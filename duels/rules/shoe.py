"""The committed deal: every card follows from two seeds, whatever the players choose."""

import hashlib
import hmac
from typing import Protocol

from duels.rules.card import Card, card_numbered

DECKS = 6
SHOE_SIZE = 52 * DECKS
LANES = 7
DEALER_LANE = 0
SEED_BYTES = 32
CLIENT_SEED_PATTERN = r"^[ -~]{0,64}$"


class Deal(Protocol):
    def card(self, hand: int, lane: int, index: int) -> Card:
        """The card at `index` (from 0) of one lane of one hand (from 1)."""


def commitment(server_seed: bytes) -> str:
    return hashlib.sha256(server_seed).hexdigest()


def box_lane(nth_box_with_a_bet: int) -> int:
    return 2 * nth_box_with_a_bet - 1


def split_lane(lane: int) -> int:
    return lane + 1


class Shoe:
    """One hand's six decks, shuffled only as far as they are read.

    >>> shoe = Shoe(bytes(32), "", hand=1)
    >>> [shoe.at(position) for position in range(4)]
    ['AH', '2C', '3C', '7S']
    """

    def __init__(self, server_seed: bytes, client_seed: str, hand: int) -> None:
        self._prefix = hmac.new(server_seed, f"{client_seed}:{hand}:".encode(), "sha256")
        self._numbers = list(range(SHOE_SIZE))
        self._shuffled = 0

    def at(self, position: int) -> Card:
        numbers = self._numbers
        for i in range(self._shuffled, position + 1):
            mac = self._prefix.copy()
            mac.update(b"%d" % i)
            j = i + int.from_bytes(mac.digest(), "big") % (SHOE_SIZE - i)
            numbers[i], numbers[j] = numbers[j], numbers[i]
            self._shuffled = i + 1
        return card_numbered(numbers[position])


class SeededDeal:
    """A fresh shoe for each hand, cut into lanes that never affect each other."""

    def __init__(self, server_seed: bytes, client_seed: str) -> None:
        self._seeds = (server_seed, client_seed)
        self._shoes: dict[int, Shoe] = {}

    def card(self, hand: int, lane: int, index: int) -> Card:
        if hand not in self._shoes:
            self._shoes[hand] = Shoe(*self._seeds, hand)
        return self._shoes[hand].at(LANES * index + lane)
