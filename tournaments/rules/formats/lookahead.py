"""Whether a small Swiss can still be paired in the rounds to come. That does not depend on any result.

Players are numbers from 0, and the bye is one more player, whom each can meet once.
"""

from collections.abc import Iterable, Iterator, Sequence

Unmet = Sequence[frozenset[int]]  # for each player, those whom they can still meet
Pairing = tuple[tuple[int, int], ...]

MOST_STEPS = 20_000  # a fraction of a second


class Lookahead:
    """A search that gives up, and finds nothing more, once it has taken `MOST_STEPS`."""

    def __init__(self) -> None:
        self._steps = 0

    def pairings(self, unmet: Unmet, players: frozenset[int]) -> Iterator[Pairing]:
        """Every way to pair these players, those with close numbers first."""
        self._steps += 1
        if not players:
            yield ()
        elif self._steps <= MOST_STEPS:
            hardest = min(players, key=lambda player: (len(unmet[player] & players), player))
            for other in sorted(unmet[hardest] & players, key=lambda other: (abs(other - hardest), other)):
                for rest in self.pairings(unmet, players - {hardest, other}):
                    yield (min(hardest, other), max(hardest, other)), *rest

    def has_room_for(self, rounds: int, unmet: Unmet) -> bool:
        fewest = min(map(len, unmet))
        # A full pairing exists for as long as each player is new to half the field (Dirac).
        if not rounds or 2 * (fewest - rounds + 1) >= len(unmet):
            return True
        return fewest >= rounds and any(
            self.has_room_for(rounds - 1, after(pairing, unmet))
            for pairing in self.pairings(unmet, frozenset(range(len(unmet))))
        )


def after(pairs: Iterable[tuple[int, int]], unmet: Unmet) -> Unmet:
    left = list(unmet)
    for one, other in pairs:
        left[one], left[other] = left[one] - {other}, left[other] - {one}
    return left
