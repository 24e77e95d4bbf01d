"""Seeding a knockout so that players from one group meet again as late as they can.

A group's best two belong in different halves, its best four in different quarters, and so on. Two who are
nearer than that *clash*. Players change seeds only with others of the same place in their groups.
Here a seed counts from 0.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import permutations

from duels.rules.events import PlayerId

Group = Sequence[PlayerId]  # best first

REACH = 64  # seeds this far apart are in the same thirty-second of the bracket, so no further swap is new
FEW_GROUPS = 4
MOST_COMPARISONS = 250_000  # in the search for swaps, which a field of thousands could drag out


def kept_apart(by_merit: Sequence[PlayerId], groups: Sequence[Group]) -> list[PlayerId]:
    """`by_merit` has the groups' winners first, then the runners-up, and so on.

    >>> kept_apart([1, 2, 3, 4], [[1, 4], [2, 3]])
    [1, 2, 4, 3]
    """
    tried = []
    for seeds in _seedings(by_merit, groups):
        bracket = _Bracket(seeds, groups)
        bracket.swap_clashes_away(seeds[len(groups) :])
        if not bracket.all_clashes():
            return bracket.seeds
        tried.append(bracket)
    for bracket in tried:  # withdrawals have thinned some groups, so the winners must move too
        bracket.swap_clashes_away(by_merit)
    return min(tried, key=_Bracket.all_clashes).seeds


def _seedings(by_merit: Sequence[PlayerId], groups: Sequence[Group]) -> Iterator[Sequence[PlayerId]]:
    """Those to start from, the nearest to merit first."""
    yield by_merit
    merit = {player: seed for seed, player in enumerate(by_merit)}
    groups = sorted(groups, key=lambda group: merit[group[0]])
    count = len(groups)
    owners = [_owner(seed, count) for seed in range(count)]
    # No clash if all the groups send as many players.
    yield _by_pattern(by_merit, dict(zip(owners, groups, strict=True)))
    # No clash if some send one more, since those get the owners of the last seeds. It can move winners.
    last = {_owner(seed, count) for seed in range(len(by_merit) // count * count, len(by_merit))}
    owners.sort(key=lambda owner: owner not in last)
    groups.sort(key=len, reverse=True)
    yield _by_pattern(by_merit, dict(zip(owners, groups, strict=True)))
    # Otherwise no pattern is sure, and a few groups can afford to try others.
    for others in permutations(groups) if count <= FEW_GROUPS else ():
        yield _by_pattern(by_merit, dict(zip(owners, others, strict=True)))


def _part(seed: int, halvings: int) -> int:
    """Which half, quarter, eighth and so on of the bracket a seed is in. Its Gray code spells that out.

    >>> [_part(seed, 1) for seed in range(8)]
    [0, 1, 1, 0, 0, 1, 1, 0]
    """
    return (seed ^ seed >> 1) & ((1 << halvings) - 1)


def _owner(seed: int, groups: int) -> tuple[int, ...]:
    """A label for the group that has this seed, in a pattern with no clash.

    Number the seeds 0, -1, 1, -2, 2 and so on. Two are in the same one of 2^n parts of the bracket just if
    their numbers are equal modulo 2^n. Counting off by an odd number therefore visits every part before it
    repeats one. For the rest of an even count of groups, the sign and a checksum of the digits do the same.
    """
    number, is_negative = divmod(seed, 2)
    if groups % 2:
        return ((~number if is_negative else number) % groups,)
    base = (groups & -groups) // 2
    number, remainder = divmod(number, groups // (2 * base))
    checksum = 0
    while number and base > 1:
        number, digit = divmod(number, base)
        checksum ^= digit
    return is_negative, remainder, checksum


def _by_pattern(by_merit: Sequence[PlayerId], groups: dict[tuple[int, ...], Group]) -> list[PlayerId]:
    """The pattern gives each player a part of the bracket. Within it, those of one place go by merit."""
    count, largest = len(groups), max(map(len, groups.values()))
    slots = ((groups[_owner(seed, count)], seed // count) for seed in range(count * largest))
    placed = [(group[place], place) for group, place in slots if place < len(group)]
    kind_of = {
        player: (place, _part(seed, (largest - 1).bit_length()))
        for seed, (player, place) in enumerate(placed)
    }
    queues: dict[tuple[int, int], deque[PlayerId]] = defaultdict(deque)
    for player in by_merit:
        queues[kind_of[player]].append(player)
    return [queues[kind].popleft() for kind in kind_of.values()]


class _Bracket:
    def __init__(self, seeds: Sequence[PlayerId], groups: Sequence[Group]) -> None:
        self.seeds = list(seeds)
        self._seed = {player: seed for seed, player in enumerate(seeds)}
        self._group = {player: group for group in groups for player in group}
        self._place = {player: place for group in groups for place, player in enumerate(group)}
        self._comparisons = 0

    def clashes(self, player: PlayerId) -> int:
        """A player's own, weighed so that one outweighs any number that come a round later."""
        total, seed, own_place = 0, self._seed[player], self._place[player]
        for place, mate in enumerate(self._group[player]):
            if mate != player:
                difference = _part(seed ^ self._seed[mate], len(self.seeds).bit_length())
                shared_halvings = (difference & -difference).bit_length() - 1
                if shared_halvings >= max(place, own_place).bit_length():
                    total += 1 << 24 * shared_halvings
        return total

    def all_clashes(self) -> int:
        return sum(map(self.clashes, self.seeds))

    def swap_clashes_away(self, players: Sequence[PlayerId]) -> None:
        """Until no one swap of any of these helps."""
        self._comparisons = 0
        while sum(map(self._move, players)):
            pass

    def _move(self, player: PlayerId) -> bool:
        """To the nearest seed that helps, if the player clashes."""
        if self._comparisons > MOST_COMPARISONS or not (own := self.clashes(player)):
            return False
        nearby = (self._seed[player] + sign * step for step in range(1, REACH) for sign in (1, -1))
        for other in (self.seeds[seed] for seed in nearby if 0 <= seed < len(self.seeds)):
            if self._place[other] == self._place[player]:
                self._comparisons += len(self._group[player]) + len(self._group[other])
                before = own + self.clashes(other)
                self._swap(player, other)
                if self.clashes(player) + self.clashes(other) < before:
                    return True
                self._swap(player, other)
        return False

    def _swap(self, one: PlayerId, other: PlayerId) -> None:
        self._seed[one], self._seed[other] = self._seed[other], self._seed[one]
        self.seeds[self._seed[one]], self.seeds[self._seed[other]] = one, other
