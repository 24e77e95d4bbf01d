"""The one write path for tournaments: decide, lock, append, and open or void duels.

A command is decided ahead, with no lock, where it can be: one that touches the whole field takes seconds,
and on SQLite any transaction holds up every player. If the tournament has changed by the time it is locked,
the command is decided again.
"""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager
from datetime import datetime
from functools import reduce
from typing import NamedTuple

from django.db.models import QuerySet

from duels import tallies
from duels.models import Seat
from duels.rules import commands as duel_commands
from duels.rules.refusals import Refusal
from duels.services import writer as duel_writer
from ledger import backlog, clock, store
from ledger.locks import reading, turn_at, writing
from tournaments.models import Entrant, OpenDuel
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands, director, events
from tournaments.rules.tournament import Tournament, evolve
from tournaments.services import admission, assigned, draws, reports

DUELS_RECORDED_PER_STEP = 200
CommandFor = Callable[[Tournament], commands.Command]


class Decision(NamedTuple):
    """What a command does to the tournament as it was read. With no events, there is no plan."""

    events: list[events.Event]
    before: Tournament
    after: Tournament
    plan: backlog.Plan | None


class LockedTournament:
    """A tournament that nobody else can change until the transaction ends."""

    def __init__(self, tournament_id: str) -> None:
        self._head = store.lock(TOURNAMENTS, tournament_id)
        if backlog.streams([tournament_id]):  # rare, since writers finish it before they lock
            backlog.finish(tournament_id)
            self._head = store.lock(TOURNAMENTS, tournament_id)
        self.now = clock.now()

    @property
    def state(self) -> Tournament:
        return self._head.state

    def run(self, command: commands.Command) -> list[events.Event]:
        decided = _ask_rules(self.state, command, self.now)
        # Whether a duel may be voided can depend on whether it is started, which only its lock can settle.
        duels = _lock_struck(decided)
        if started := {duel_id for duel_id, duel in duels.items() if duel.state.games}:
            decided = _ask_rules(self.state, command, self.now, started)
        self._void(_struck(decided), duels)
        self._head.append(decided, self.now)
        assigned.open_duels(self.state, decided)
        draws.forget_if_used(self._head.id, decided)
        return decided

    def carry_out(self, decision: Decision) -> bool:
        """False, with nothing done, if it is out of date. Otherwise it is the last use of this object."""
        assert decision.plan
        is_current = decision.plan.version == self._head.version
        duels = _lock_struck(decision.events) if is_current else {}
        if not is_current or any(duel.state.games for duel in duels.values()):
            decision.plan.discard()
            return False
        self._void(_struck(decision.events), duels)
        decision.plan.commit(self._head)
        draws.forget_if_used(self._head.id, decision.events)
        if any(isinstance(event, events.DuelAssigned) for event in decision.events):
            backlog.finish(self._head.id)  # no duel may exist, and so end, before its match knows of it
            assigned.open_duels(decision.after, decision.events)
        return True

    def append_if_unchanged(self, version: int, decided: Sequence[events.Event]) -> bool:
        """For events that were decided elsewhere, and touch no duel."""
        if is_unchanged := self._head.version == version:
            self._head.append(decided, self.now)
        return is_unchanged

    def record_ended_duels(self, limit: int | None = None) -> list[events.Event]:
        ended = reports.of_ended_duels(self.state.id, limit)
        return self.run(commands.Record(ended)) if ended else []

    def _void(self, struck: dict[str, events.DuelStruck], duels: dict[str, duel_writer.LockedDuel]) -> None:
        tallies.lock(player for duel_id in struck for player in duels[duel_id].state.players)
        for duel_id, event in struck.items():
            duel = duels[duel_id]
            duel.end_overdue()
            if duel.state.status != "cancelled":
                duel.run(duel_commands.Void(event.note))


class PreviewedTournament:
    """It decides as a locked one does, on a copy in memory, with nothing locked or written."""

    def __init__(self, tournament_id: str) -> None:
        self.state = store.read(TOURNAMENTS, tournament_id).state
        if backlog.streams([tournament_id]):
            raise Refusal(
                "wrong_status", "This tournament is storing a big step. Try again in a few seconds."
            )
        self.now = clock.now()

    def run(self, command: commands.Command) -> list[events.Event]:
        decided = _ask_rules(self.state, command, self.now)
        seats = Seat.objects.filter(duel__in=list(_struck(decided))).exclude(started_at=None)
        if started := set(seats.values_list("duel_id", flat=True)):
            decided = _ask_rules(self.state, command, self.now, started)
        self.state = reduce(evolve, decided, self.state)
        return decided

    def record_ended_duels(self) -> None:
        self.run(commands.Record(reports.of_ended_duels(self.state.id)))


@contextmanager
def decided_ahead(tournament_id: str, command_for: CommandFor) -> Iterator[Decision]:
    """The block locks the tournament and carries it out, which for a long decision leaves a backlog."""
    with turn_at(tournament_id):
        while not (decision := _decide(tournament_id, command_for)):
            backlog.finish(tournament_id)
        if decision.plan:
            decision.plan.stage()
        try:
            yield decision
        except Refusal:
            if decision.plan:
                decision.plan.discard()
            raise


def _decide(tournament_id: str, command_for: CommandFor) -> Decision | None:
    """None while an earlier decision is half written."""
    with reading():
        head, now = store.read(TOURNAMENTS, tournament_id), clock.now()
        if backlog.streams([tournament_id]):
            return None
        before = head.state.copy()
        decided = _ask_rules(before, command_for(before), now)
        plan = backlog.plan(head, decided, now) if decided else None
        return Decision(decided, before, head.state, plan)


def run_ahead(tournament_id: str, command_for: CommandFor) -> list[events.Event]:
    with decided_ahead(tournament_id, command_for) as decision:
        if not decision.events:
            return []
        with writing():
            tournament = LockedTournament(tournament_id)
            if tournament.carry_out(decision):
                return decision.events
            return tournament.run(command_for(tournament.state))


def record_some(tournament_id: str) -> bool:
    """Whether any duel that had ended was recorded."""

    def record(t: Tournament) -> commands.Record:
        return commands.Record(reports.of_ended_duels(t.id, DUELS_RECORDED_PER_STEP))

    return ended_duels().filter(tournament=tournament_id).exists() and bool(run_ahead(tournament_id, record))


def catch_up(tournament_id: str) -> None:
    """Before a transaction, so that it finds little left to do."""
    if not store.is_id(tournament_id):
        raise store.NoSuchStream(TOURNAMENTS.name, tournament_id)
    backlog.finish(tournament_id)
    while record_some(tournament_id):
        backlog.finish(tournament_id)


@contextmanager
def changing(tournament_id: str) -> Iterator[LockedTournament]:
    """One transaction on one tournament, which first learns of every duel that has ended."""
    catch_up(tournament_id)
    with writing():
        tournament = LockedTournament(tournament_id)
        tournament.record_ended_duels()
        yield tournament


def run(tournament_id: str, command: commands.Command) -> None:
    with changing(tournament_id) as tournament:
        tournament.run(command)


def preview(tournament_id: str, command: commands.Command) -> list[events.Event]:
    """What a command would do, or its refusal, with nothing locked or changed."""
    with reading():
        return PreviewedTournament(tournament_id).run(command)


def ended_duels() -> QuerySet[OpenDuel]:
    return OpenDuel.objects.filter(is_over=True)


def _ask_rules(
    t: Tournament, command: commands.Command, now: datetime, started: Set[str] = frozenset()
) -> list[events.Event]:
    """The banned are looked up only for a finished tournament that reopens, which touches its whole field."""
    decided = director.decide(t, command, now, started)
    admission.check(t, decided)
    if t.status == "finished" and any(isinstance(event, events.StageReopened) for event in decided):
        closed = Entrant.objects.filter(tournament=t.id, player__is_active=False)
        if banned := set(closed.values_list("player_id", flat=True)):
            return director.decide(t, command, now, started, banned)
    return decided


def _struck(decided: Sequence[events.Event]) -> dict[str, events.DuelStruck]:
    return {event.duel: event for event in decided if isinstance(event, events.DuelStruck)}


def _lock_struck(decided: Sequence[events.Event]) -> dict[str, duel_writer.LockedDuel]:
    return {duel_id: duel_writer.lock(duel_id) for duel_id in sorted(_struck(decided))}
