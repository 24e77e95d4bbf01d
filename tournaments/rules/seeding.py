"""Who is placed where."""

from collections.abc import Sequence

from duels.rules.events import PlayerId


def knockout_rounds(players: int) -> int:
    """
    >>> [knockout_rounds(players) for players in (2, 3, 4, 5, 4096)]
    [1, 2, 2, 3, 12]
    """
    return (players - 1).bit_length()


def bracket_order(players: int) -> list[int]:
    """Seeds from the top of the bracket down. Those past the field are byes, and meet the best seeds.

    >>> bracket_order(8)
    [1, 8, 4, 5, 2, 7, 3, 6]
    """
    order = [1]
    while len(order) < players:
        order = [seed for better in order for seed in (better, 2 * len(order) + 1 - better)]
    return order


def bracket_slots(seeds: Sequence[PlayerId]) -> list[PlayerId | None]:
    return [seeds[seed - 1] if seed <= len(seeds) else None for seed in bracket_order(len(seeds))]
