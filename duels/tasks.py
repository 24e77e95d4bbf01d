from duels.services import clocks
from duels.web.ticks import tick


@tick
def sweep() -> None:
    clocks.sweep()
