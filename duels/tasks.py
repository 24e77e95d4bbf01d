from duels.services import bots, clocks, examining
from duels.services.ticks import tick


@tick
def sweep() -> None:
    clocks.sweep()


@tick
def play_bots() -> None:
    bots.take_turns()


@tick
def examine_duels() -> None:
    examining.examine_some()
