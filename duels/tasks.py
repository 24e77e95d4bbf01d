from duels.services import bots, clocks
from duels.services.ticks import tick


@tick
def sweep() -> None:
    clocks.sweep()


@tick
def play_bots() -> None:
    bots.take_turns()
