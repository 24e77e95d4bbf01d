"""Moving tournaments on. Each step is a short transaction, so a big round never stalls a player."""

from django.utils import timezone

from duels.rules.span import Span
from duels.services import outages
from duels.services.chores import Chore
from ledger import store
from ledger.locks import writing
from tournaments import models
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands, director
from tournaments.rules.progress import wanting_duels, wants_pairing
from tournaments.rules.tournament import Tournament
from tournaments.services import setup, writer

# Each step reads and writes the whole tournament, so fewer would be slow; more would keep players waiting.
DUELS_OPENED_PER_STEP = 200
DUELS_RECORDED_PER_STEP = 500

_moving = Chore("move on tournament")


def move_all_on() -> None:
    """A step for each in turn, so that a big tournament holds up no small one."""
    # During an outage a new duel's window would only run out unseen, so wait for the sweep.
    while not outages.ongoing() and any(_moving.do_each(_with_work(), step)):
        pass


def step(tournament_id: str) -> bool:
    """Whether there was anything to do."""
    with writing():
        tournament = writer.LockedTournament(tournament_id)
        done = tournament.record_ended_duels(DUELS_RECORDED_PER_STEP)
        done += tournament.run(_next_command(tournament.state))
    return _pair_round(tournament_id) if wants_pairing(tournament.state) else bool(done)


def _next_command(t: Tournament) -> commands.Command:
    if t.status == "cancelled":
        return commands.VoidLeftovers()
    if t.status == "open" and (starts_at := t.definition.starts_at):
        return commands.StartOnTime(setup.seeding_order(t), outages.overlap([Span(starts_at, starts_at)]))
    return commands.OpenDuels(tuple(store.new_id() for _ in wanting_duels(t)[:DUELS_OPENED_PER_STEP]))


def _pair_round(tournament_id: str) -> bool:
    """Outside any transaction, since pairing thousands takes most of a second."""
    head = store.read(TOURNAMENTS, tournament_id)
    decided = director.decide(head.state, commands.PairRound(), timezone.now())
    with writing():
        return writer.LockedTournament(tournament_id).append_if_unchanged(head.version, decided)


def _with_work() -> list[str]:
    due = models.Tournament.objects.filter(due_at__lte=timezone.now()).values_list("id", flat=True)
    return sorted({*due, *writer.ended_duels().values_list("tournament_id", flat=True).distinct()})
