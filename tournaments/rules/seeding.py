"""Who is placed where."""

from collections.abc import Mapping, Sequence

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


def snake(seeds: Sequence[PlayerId], groups: int) -> tuple[tuple[PlayerId, ...], ...]:
    """
    >>> snake(range(1, 8), 3)
    ((1, 6, 7), (2, 5), (3, 4))
    """
    there_and_back = [*range(groups), *reversed(range(groups))]
    dealt: list[list[PlayerId]] = [[] for _ in range(groups)]
    for index, player in enumerate(seeds):
        dealt[there_and_back[index % len(there_and_back)]].append(player)
    return tuple(map(tuple, dealt))


def apart(seeds: Sequence[PlayerId], winner_above: Mapping[PlayerId, PlayerId]) -> list[PlayerId]:
    """Swap as few runners-up as will put each in the other half from their group's winner.

    For programs that call it. A tournament uses `group_mates.kept_apart`, which handles every place.

    >>> apart([1, 2, 3, 4], {4: 1, 3: 2})
    [1, 2, 4, 3]
    """
    slots = bracket_slots(seeds)
    is_top = {player: index < len(slots) // 2 for index, player in enumerate(slots)}
    clashing = [p for p in seeds if p in winner_above and is_top[p] == is_top[winner_above[p]]]
    # Both lists are in order of seed, so pairing them off moves each the shortest way.
    top, bottom = [p for p in clashing if is_top[p]], [p for p in clashing if not is_top[p]]
    swaps = dict(zip(top, bottom, strict=False)) | dict(zip(bottom, top, strict=False))
    return [swaps.get(player, player) for player in seeds]
