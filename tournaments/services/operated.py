"""A tournament within an operation: the rules decide each command, and its events are put into words."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Q

from duels.logbook import references
from duels.players.models import Player, id_of
from duels.rules.events import Note
from duels.services import authority, notes, operations
from duels.services.authority import Need, Rank
from duels.services.operations import Operation, operation
from ledger import backlog
from tournaments.models import Entrant
from tournaments.rules import commands, events
from tournaments.rules.tournament import Tournament
from tournaments.services import narration, writer
from tournaments.services.writer import LockedTournament, PreviewedTournament


def entrants_of(tournament_id: str) -> Q:
    return Q(id__in=Entrant.objects.filter(tournament=tournament_id).values("player_id"))


def running(tournament_id: str | None, rank: Rank = "host") -> Need:
    """What it takes to decide about it. With none, as for a duel outside any, that is an operator."""
    if tournament_id is None:
        return authority.OPERATOR
    return authority.ANYONE if rank == "player" else Need(rank, "tournament", tournament_id)


def catch_up(*tournament_ids: str | None) -> None:
    """Before an operation, so that its transaction has no backlog and few results to deal with."""
    for tournament_id in () if operations.is_previewing() else tournament_ids:
        if tournament_id is not None:
            writer.catch_up(tournament_id)


class OperatedTournament:
    """Locked until the operation ends or, in a preview, a copy in memory."""

    def __init__(self, op: Operation, tournament_id: str) -> None:
        self.op = op
        self._held = PreviewedTournament(tournament_id) if op.is_preview else LockedTournament(tournament_id)
        self._held.record_ended_duels()
        op.concerns(entrants_of(tournament_id))

    @property
    def state(self) -> Tournament:
        return self._held.state

    def run(self, command: commands.Command) -> list[events.Event]:
        before = self.state.copy()
        decided = self._held.run(command)
        it = references.to("tournament", before.id)
        where = "" if it == self.op.about else f"{it}: "
        self.op.say(*(where + sentence for sentence in narration.sentences(before, decided, self.state)))
        return decided

    def carry_out(self, decision: writer.Decision) -> bool:
        return isinstance(self._held, LockedTournament) and self._held.carry_out(decision)


@contextmanager
def operating(
    tournament_id: str,
    title: str,
    by: Player | None,
    reason: str = "",
    *,
    needs_reason: bool = False,
    is_logged: bool = True,
    rank: Rank = "host",
) -> Iterator[OperatedTournament]:
    """An operation on this one tournament, for someone of this rank who runs it."""
    authority.require(by, needs := running(tournament_id, rank))
    catch_up(tournament_id)
    about = references.to("tournament", tournament_id)
    with operation(
        title, by, reason, about=about, needs_reason=needs_reason, is_logged=is_logged, needs=needs
    ) as op:
        yield OperatedTournament(op, tournament_id)


def operate(
    tournament_id: str,
    title: str,
    by: Player | None,
    command: Callable[[Tournament, Note], commands.Command],
    reason: str = "",
    *,
    needs_reason: bool = False,
    is_logged: bool = True,
    rank: Rank = "host",
) -> None:
    """An operation of one command, decided ahead. So a repeat or a refusal holds up no player."""
    authority.require(by, needs := running(tournament_id, rank))
    options: dict[str, Any] = {"needs_reason": needs_reason, "is_logged": is_logged}
    if operations.is_previewing():
        with operating(tournament_id, title, by, reason, rank=rank, **options) as tournament:
            tournament.run(command(tournament.state, tournament.op.note))
        return
    note = notes.note(reason, by, required=needs_reason)
    writer.catch_up(tournament_id)
    note = notes.concerning(note, Q(id=id_of(by)) | entrants_of(tournament_id))
    with writer.decided_ahead(tournament_id, lambda t: command(t, note)) as decision:
        if not decision.events and not operations.is_confirming():
            return
        said = narration.sentences(decision.before, decision.events, decision.after) if is_logged else []
        with operation(
            title, by, reason, about=references.to("tournament", tournament_id), needs=needs, **options
        ) as op:
            tournament = OperatedTournament(op, tournament_id)
            if decision.events and tournament.carry_out(decision):
                op.say(*said)
            else:
                tournament.run(command(tournament.state, note))
    backlog.finish(tournament_id)
