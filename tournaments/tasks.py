from duels.services.ticks import tick
from tournaments.messages import sending
from tournaments.services import progress, schedules


@tick
def move_on() -> None:
    progress.move_all_on()


@tick
def run_schedules() -> None:
    schedules.make_due_tournaments()


@tick
def send_webhooks() -> None:
    sending.send_webhooks()


@tick
def send_messages() -> None:
    sending.send_messages()
