"""Operators' decisions about play. `by` is the operator, or None for the command line."""

from datetime import datetime

from django.utils import timezone

from duels import selectors as duel_selectors
from duels.models import Outage
from duels.players.models import Player, id_of
from duels.rules import commands as duel_commands
from duels.rules.duel import Duel
from duels.rules.events import Note
from duels.rules.refusals import Invalid
from duels.rules.span import Span
from duels.services import writer as duel_writer
from duels.services.notes import note
from ledger.locks import writing
from tournaments import selectors
from tournaments.rules import commands, events
from tournaments.services import progress, writer


def rule(
    *, match_id: str, winner: Player | None, by: Player | None, reason: str, cascade: bool = False
) -> None:
    """No winner means a draw."""
    tournament_id, key = selectors.split_match_id(match_id)
    writer.run(tournament_id, commands.Rule(key, id_of(winner), note(reason, by), cascade))


def void_duel(*, duel_id: str, by: Player | None, reason: str, cascade: bool = False) -> None:
    why, tournament_id = note(reason, by), duel_selectors.state(duel_id).tournament
    if not tournament_id:
        duel_writer.run(duel_id, duel_commands.Void(why))
        return
    with writer.changing(tournament_id) as tournament:
        decided = tournament.run(commands.Void((duel_id,), why, cascade))
        if not any(isinstance(event, events.DuelStruck) and event.duel == duel_id for event in decided):
            duel_writer.run(duel_id, duel_commands.Void(why))  # no match counts it


def extend_window(*, duel_id: str, seconds: int, by: Player | None, reason: str) -> None:
    duel_writer.run(duel_id, duel_commands.Extend(seconds, note(reason, by)))


def pause(*, tournament_id: str, by: Player | None, reason: str = "") -> None:
    writer.run(tournament_id, commands.Pause(note(reason, by, required=False)))


def resume(*, tournament_id: str, by: Player | None, reason: str = "") -> None:
    writer.run(tournament_id, commands.Resume(note(reason, by, required=False)))


def cancel(*, tournament_id: str, by: Player | None, reason: str = "") -> None:
    writer.run(tournament_id, commands.Cancel(note(reason, by, required=False)))
    while progress.step(tournament_id):  # voids the rest of a big round, as the worker would
        pass


def declare_outage(
    *, since: datetime, until: datetime, by: Player | None, reason: str, cascade: bool = False
) -> list[Duel]:
    """For when only the network was down. Returns the finished duels whose clocks it had cut short."""
    outage, why = Span(since, until), note(reason, by)
    if not since < until <= timezone.now():
        raise Invalid({"until": "An outage must end after it began, and not in the future."})
    # Tournaments are locked one at a time, so ask them all first: a refusal then leaves nothing half done.
    for tournament_id, command in _declarations(outage, why, cascade).items():
        writer.preview(tournament_id, command)
    with writing():
        Outage.objects.get_or_create(since=since, until=until, defaults={"reason": why.reason, "by": by})
    hit = duel_selectors.cut_short_by(outage)
    for tournament_id, command in _declarations(outage, why, cascade).items():
        writer.run(tournament_id, command)
    for duel in hit:
        duel_writer.run(duel.id, duel_commands.Unrate(why))
    return hit


def _declarations(outage: Span, why: Note, cascade: bool) -> dict[str, commands.DeclareOutage]:
    hit: dict[str, list[str]] = {tournament_id: [] for tournament_id in selectors.under_way()}
    for duel in duel_selectors.cut_short_by(outage):
        if duel.tournament:
            hit.setdefault(duel.tournament, []).append(duel.id)
    return {id: commands.DeclareOutage(outage, tuple(duels), why, cascade) for id, duels in hit.items()}
