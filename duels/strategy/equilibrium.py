"""The solution of the betting game, as `python -m benchmarks.equilibrium` saved it."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from duels.strategy.betting import RULES, Deals, Floats, Ints, Mix, Plan, as_kinds

FILE = files(__package__) / "equilibrium.npz"


class Solution(NamedTuple):
    mix: Mix
    reply: Plan  # the best that was found against the mix
    kinds: Floats
    sample: Ints  # the kind of each of many hands that were dealt

    def deals(self, size: int, rng: np.random.Generator) -> Deals:
        return Deals(self.kinds, rng.choice(self.sample, (RULES.hands, size)))


@cache
def solution() -> Solution:
    with FILE.open("rb") as file, np.load(file) as saved:
        return Solution(
            Mix(saved["mix_table"], saved["mix_bets"], int(saved["mix_width"])),
            Plan(saved["reply_table"], saved["reply_bets"], int(saved["reply_width"])),
            as_kinds(saved["kinds"]),
            np.repeat(np.arange(len(saved["counts"])), saved["counts"]),
        )
