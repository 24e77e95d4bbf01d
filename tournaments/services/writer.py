"""The one write path for tournaments: lock, record what has ended, decide, append, and open or void duels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import reduce

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from duels import selectors as duel_selectors
from duels import tallies
from duels.models import Seat
from duels.players.models import Player
from duels.projections import DUELS
from duels.rules import commands as duel_commands
from duels.rules.duel import Duel
from duels.services import outages
from duels.services import writer as duel_writer
from ledger import store
from ledger.locks import writing
from tournaments.models import OpenDuel
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands, director, events
from tournaments.rules.tournament import Tournament, evolve


class LockedTournament:
    """A tournament that nobody else can change until the transaction ends."""

    def __init__(self, tournament_id: str) -> None:
        self._head = store.lock(TOURNAMENTS, tournament_id)
        self.now = timezone.now()

    @property
    def state(self) -> Tournament:
        return self._head.state

    def run(self, command: commands.Command) -> list[events.Event]:
        decided = director.decide(self.state, command, self.now)
        # Whether a duel may be voided can depend on whether it is started, which only its lock can settle.
        duels = {duel_id: duel_writer.lock(duel_id) for duel_id in sorted(_struck(decided))}
        if started := {duel_id for duel_id, duel in duels.items() if duel.state.games}:
            decided = director.decide(self.state, command, self.now, started)
        self._void(_struck(decided), duels)
        self._head.append(decided, self.now)
        self._open([event for event in decided if isinstance(event, events.DuelAssigned)])
        return decided

    def append_if_unchanged(self, version: int, decided: Sequence[events.Event]) -> bool:
        """For what was too slow to decide under the lock, and touches no duel."""
        if is_unchanged := self._head.version == version:
            self._head.append(decided, self.now)
        return is_unchanged

    def record_ended_duels(self, limit: int | None = None) -> list[events.Event]:
        reports = _reports(self.state.id, limit)
        return self.run(commands.Record(reports)) if reports else []

    def _void(self, struck: dict[str, events.DuelStruck], duels: dict[str, duel_writer.LockedDuel]) -> None:
        tallies.lock(player for duel_id in struck for player in duels[duel_id].state.players)
        for duel_id, event in struck.items():
            duel = duels[duel_id]
            duel.end_overdue()
            if duel.state.status != "cancelled":
                duel.run(duel_commands.Void(event.note))

    def _open(self, assigned: Sequence[events.DuelAssigned]) -> None:
        t = self.state
        rules = t.definition.duel_rules(settings.RULES)
        bots = set(Player.objects.filter(is_bot=True).values_list("id", flat=True)) if assigned else set()
        for event in assigned:
            players = tuple(t.matches[event.match].seated)
            duel_writer.create(
                duel_commands.Open(
                    event.duel, rules, players, rated=bots.isdisjoint(players), tournament=t.id
                )
            )


class PreviewedTournament:
    """It decides as a locked one does, on a copy in memory, with nothing locked or written."""

    def __init__(self, tournament_id: str) -> None:
        self.state = store.read(TOURNAMENTS, tournament_id).state
        self.now = timezone.now()
        open_duels = OpenDuel.objects.filter(tournament=tournament_id).values("duel_id")
        started = Seat.objects.filter(duel__in=open_duels).exclude(started_at=None)
        self._started = set(started.values_list("duel_id", flat=True))

    def run(self, command: commands.Command) -> list[events.Event]:
        decided = director.decide(self.state, command, self.now, self._started)
        self.state = reduce(evolve, decided, self.state)
        return decided

    def record_ended_duels(self) -> None:
        self.run(commands.Record(_reports(self.state.id)))


@contextmanager
def changing(tournament_id: str) -> Iterator[LockedTournament]:
    """One transaction on one tournament, which first learns of every duel that has ended."""
    with writing():
        tournament = LockedTournament(tournament_id)
        tournament.record_ended_duels()
        yield tournament


def run(tournament_id: str, command: commands.Command) -> None:
    with changing(tournament_id) as tournament:
        tournament.run(command)


def preview(tournament_id: str, command: commands.Command) -> list[events.Event]:
    """What a command would do, or its refusal, with nothing locked or changed."""
    return PreviewedTournament(tournament_id).run(command)


def ended_duels() -> QuerySet[OpenDuel]:
    return OpenDuel.objects.filter(duel__status__in=("finished", "cancelled"))


def _reports(tournament_id: str, limit: int | None = None) -> tuple[commands.DuelReport, ...]:
    ended = ended_duels().filter(tournament_id=tournament_id).order_by("duel_id")
    duels = store.read_states(DUELS, ended.values_list("duel_id", flat=True)[:limit])
    if not duels:
        return ()
    swept_at = duel_selectors.last_sweep()  # before any outage is looked for, or one could slip between
    reports = [_report(duel) for _, duel in sorted(duels.items())]
    return tuple(r for r in reports if r.hit_by_outage or not _is_ahead_of_sweep(duels[r.duel], swept_at))


def _struck(decided: Sequence[events.Event]) -> dict[str, events.DuelStruck]:
    return {event.duel: event for event in decided if isinstance(event, events.DuelStruck)}


def _is_ahead_of_sweep(duel: Duel, swept_at: datetime | None) -> bool:
    """A clock that ran out since the last sweep did so in a gap that may yet grow into an outage."""
    return swept_at is not None and any(clock.until > swept_at for clock in duel.clocks_run_out)


def _report(duel: Duel) -> commands.DuelReport:
    first, second = duel.players
    scores = (duel.score_of(first), duel.score_of(second)) if duel.status == "finished" else None
    missed = duel.no_shows[0].window if duel.no_shows else None
    return commands.DuelReport(duel.id, scores, missed, outages.overlap(duel.clocks_run_out))
