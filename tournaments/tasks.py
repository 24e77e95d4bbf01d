from duels.services.ticks import tick
from tournaments.services import progress, schedules


@tick
def move_on() -> None:
    progress.move_all_on()


@tick
def run_schedules() -> None:
    schedules.make_due_tournaments()
