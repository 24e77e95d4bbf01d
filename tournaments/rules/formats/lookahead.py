"""Whether a small Swiss can still be paired in the rounds to come. That does not depend on any result.

Players are numbers from 0, and the bye is one more player, whom each can meet once.
"""

from collections.abc import Iterable, Iterator, Sequence

Unmet = Sequence[frozenset[int]]  # for each player, those whom they can still meet
Pairing = tuple[tuple[int, int], ...]

STEPS_FOR_A_QUESTION = 3_000  # so that one which is hard to answer leaves time for others
MOST_STEPS = 60_000  # about half a second


class Lookahead:
    """A search with a fixed number of steps. What it has not found by then is taken not to exist."""

    def __init__(self) -> None:
        self._steps = self._stop = 0

    def pairings(self, unmet: Unmet, players: Iterable[int]) -> list[Pairing]:
        """The ways to pair these players."""
        self._begin()
        return list(self._pairings(unmet, frozenset(players)))

    def has_room_for(self, rounds: int, unmet: Unmet) -> bool:
        self._begin()
        return self._has_room_for(rounds, unmet)

    def _begin(self) -> None:
        self._stop = min(self._steps + STEPS_FOR_A_QUESTION, MOST_STEPS)

    def _pairings(self, unmet: Unmet, players: frozenset[int]) -> Iterator[Pairing]:
        """Those with close numbers come first."""
        if not players:
            yield ()
        elif self._steps < self._stop:
            self._steps += 1
            hardest = min(players, key=lambda player: (len(unmet[player] & players), player))
            for other in sorted(unmet[hardest] & players, key=lambda other: (abs(other - hardest), other)):
                for rest in self._pairings(unmet, players - {hardest, other}):
                    yield (min(hardest, other), max(hardest, other)), *rest

    def _has_room_for(self, rounds: int, unmet: Unmet) -> bool:
        fewest = min(map(len, unmet))
        # A full pairing exists for as long as each player is new to half the field (Dirac).
        if not rounds or 2 * (fewest - rounds + 1) >= len(unmet):
            return True
        return fewest >= rounds and any(
            self._has_room_for(rounds - 1, after(pairing, unmet))
            for pairing in self._pairings(unmet, frozenset(range(len(unmet))))
        )


def after(pairs: Iterable[tuple[int, int]], unmet: Unmet) -> Unmet:
    left = list(unmet)
    for one, other in pairs:
        left[one], left[other] = left[one] - {other}, left[other] - {one}
    return left
