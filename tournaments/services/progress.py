"""Moving tournaments on. Each step is a short transaction, so a big round never stalls a player."""

from django.utils import timezone

from duels.services.chores import Chore
from ledger import store
from ledger.locks import writing
from tournaments import models
from tournaments.rules import commands
from tournaments.services import setup, writer

DUELS_OPENED_PER_STEP = 50
DUELS_RECORDED_PER_STEP = 500

_moving = Chore("move on tournament")


def move_all_on() -> None:
    """A step for each in turn, so that a big tournament holds up no small one."""
    while any(_moving.do_each(_with_work(), step)):
        pass


def step(tournament_id: str) -> bool:
    """Whether there was anything to do."""
    with writing():
        tournament = writer.LockedTournament(tournament_id)
        done = tournament.record_ended_duels(DUELS_RECORDED_PER_STEP)
        if tournament.state.status == "open":
            done += tournament.run(commands.StartOnTime(setup.seeding_order(tournament.state)))
        done += tournament.run(
            commands.OpenDuels(tuple(store.new_id() for _ in range(DUELS_OPENED_PER_STEP)))
        )
    return bool(done)


def _with_work() -> list[str]:
    due = models.Tournament.objects.filter(due_at__lte=timezone.now()).values_list("id", flat=True)
    return sorted({*due, *writer.ended_duels().values_list("tournament_id", flat=True).distinct()})
