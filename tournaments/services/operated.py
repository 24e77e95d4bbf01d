"""A tournament within an operation: the rules decide each command, and its events are put into words."""

from collections.abc import Iterator
from contextlib import contextmanager

from duels.logbook import references
from duels.players.models import Player
from duels.services.operations import Operation, operation
from tournaments.rules import commands, events
from tournaments.rules.tournament import Tournament
from tournaments.services import narration
from tournaments.services.writer import LockedTournament, PreviewedTournament


class OperatedTournament:
    """Locked until the operation ends or, in a preview, a copy in memory."""

    def __init__(self, op: Operation, tournament_id: str) -> None:
        self.op = op
        self._held = PreviewedTournament(tournament_id) if op.is_preview else LockedTournament(tournament_id)
        self._held.record_ended_duels()
        op.concerns(self.state.entries)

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


@contextmanager
def operating(
    tournament_id: str,
    title: str,
    by: Player | None,
    reason: str = "",
    *,
    needs_reason: bool = False,
    is_logged: bool = True,
) -> Iterator[OperatedTournament]:
    """An operation on this one tournament."""
    about = references.to("tournament", tournament_id)
    with operation(title, by, reason, about=about, needs_reason=needs_reason, is_logged=is_logged) as op:
        yield OperatedTournament(op, tournament_id)
