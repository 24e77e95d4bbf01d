"""One strategy's results against another, and how far to trust them."""

import math
from statistics import NormalDist

from msgspec import Struct

_Z = NormalDist().inv_cdf(0.975)


class Tally(Struct, frozen=True):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.wins + other.wins, self.draws + other.draws, self.losses + other.losses)

    @property
    def opposite(self) -> "Tally":
        return Tally(self.losses, self.draws, self.wins)

    @property
    def decided(self) -> int:
        return self.wins + self.losses

    @property
    def share(self) -> float | None:
        return self.wins / self.decided if self.decided else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the share, which is sound even for few duels or a clean sweep."""
        return self._least_share, 1 - self.opposite._least_share

    @property
    def is_real(self) -> bool:
        """Whether the interval leaves out an even share."""
        low, high = self.interval
        return not low <= 0.5 <= high

    @property
    def _least_share(self) -> float:
        if not self.wins:
            return 0.0
        spread = _Z * math.sqrt(self.wins * self.losses / self.decided + _Z**2 / 4)
        return (self.wins + _Z**2 / 2 - spread) / (self.decided + _Z**2)
