from duels.web.ticks import tick
from tournaments.services import progress


@tick
def move_on() -> None:
    progress.move_all_on()
