"""Operators' decisions about play. `by` is the operator, or None for the command line."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial

from duels import selectors as duel_selectors
from duels.logbook import references
from duels.models import Outage
from duels.players.models import Player, id_of
from duels.rules import commands as duel_commands
from duels.rules.duel import Duel
from duels.rules.refusals import Invalid, Refusal
from duels.rules.span import Span
from duels.services import authority
from duels.services import writer as duel_writer
from duels.services.operated import OperatedDuel
from duels.services.operations import operation
from ledger import clock
from tournaments import selectors
from tournaments.rules import commands, events
from tournaments.services import narration, progress
from tournaments.services.operated import (
    OperatedTournament,
    catch_up,
    entrants_of,
    operate,
    operating,
    running,
)


def rule(
    *, match_id: str, winner: Player | None, by: Player | None, reason: str, cascade: bool = False
) -> None:
    """No winner means a draw."""
    tournament_id, key = selectors.split_match_id(match_id)
    ruling = partial(commands.Rule, key, id_of(winner), cascade=cascade)
    operate(tournament_id, "Rule on a match", by, lambda t, note: ruling(note), reason, needs_reason=True)


def void_duel(*, duel_id: str, by: Player | None, reason: str, cascade: bool = False) -> None:
    tournament_id = duel_selectors.state(duel_id).tournament
    about, needs = references.to("duel", duel_id), running(tournament_id)
    catch_up(tournament_id)
    with operation("Void a duel", by, reason, about=about, needs_reason=True, needs=needs) as op:
        tournament = OperatedTournament(op, tournament_id) if tournament_id else None
        if not tournament or not _struck(tournament.run(commands.Void((duel_id,), op.note, cascade))):
            duel = OperatedDuel(op, duel_id)  # no match counts it
            is_repeat = duel.state.status == "cancelled"
            duel.run(duel_commands.Void(op.note))
            if is_repeat:
                return
        if tournament:
            op.say(*narration.rulings_that_stand(tournament.state, duel_id))


def extend_window(*, duel_id: str, seconds: int, by: Player | None, reason: str) -> None:
    """Or the game's own clock, while one is under way."""
    about, needs = references.to("duel", duel_id), running(duel_selectors.state(duel_id).tournament)
    with operation("Extend a clock", by, reason, about=about, needs_reason=True, needs=needs) as op:
        duel = OperatedDuel(op, duel_id)
        if tournament_id := duel.state.tournament:
            op.concerns(entrants_of(tournament_id))
        duel.run(duel_commands.Extend(seconds, op.note))


def extend_match(*, duel_id: str, seconds: int, by: Player | None, reason: str) -> None:
    """The start window of each open duel in this duel's match. A game under way keeps its clock."""
    tournament_id = duel_selectors.state(duel_id).tournament
    authority.require(by, running(tournament_id))
    if not tournament_id:
        raise Refusal("wrong_status", "This duel is no part of a match.")
    with operating(tournament_id, "Extend a match", by, reason, needs_reason=True) as tournament:
        op, matches = tournament.op, tournament.state.matches_given([duel_id])
        duels = [OperatedDuel(op, id) for match in matches for id in sorted(match.open_duels)]
        if not any(duel.state.start_window for duel in duels):
            raise Refusal("wrong_status", "No duel of this match is waiting for a player to start.")
        for duel in duels:
            if duel.state.start_window:
                duel.run(duel_commands.Extend(seconds, op.note))
            elif duel.state.running_game:
                op.say(f"A game of {references.to('duel', duel.state.id)} is under way, so it gets no time.")


def pause(*, tournament_id: str, by: Player | None, reason: str = "") -> None:
    with operating(tournament_id, "Pause a tournament", by, reason) as tournament:
        tournament.run(commands.Pause(tournament.op.note))


def resume(*, tournament_id: str, by: Player | None, reason: str = "") -> None:
    with operating(tournament_id, "Resume a tournament", by, reason) as tournament:
        tournament.run(commands.Resume(tournament.op.note))


def cancel(*, tournament_id: str, by: Player | None, reason: str = "") -> None:
    with operating(tournament_id, "Cancel a tournament", by, reason) as tournament:
        tournament.run(commands.Cancel(tournament.op.note))
    # Voids the rest of a big round, as the worker would.
    while not tournament.op.is_preview and progress.step(tournament_id):
        pass


def declare_outage(
    *, since: datetime, until: datetime, by: Player | None, reason: str, cascade: bool = False
) -> list[Duel]:
    """For when only the network was down. Returns the finished duels whose clocks it had cut short."""
    outage = Span(since, until)
    catch_up(*selectors.under_way())
    with operation("Declare an outage", by, reason, needs_reason=True) as op:
        if not since < until <= clock.now():
            raise Invalid({"until": "An outage must end after it began, and not in the future."})
        span = f"From {references.to_time(since)} to {references.to_time(until)}"
        op.say(f"{span}, a duel with a clock that runs out is replayed, or unrated outside a tournament.")
        ids = {*selectors.under_way(), *(duel.tournament for duel in duel_selectors.cut_short_by(outage))}
        tournaments = [OperatedTournament(op, id) for id in sorted(filter(None, ids))]
        hit = duel_selectors.cut_short_by(outage)  # again, now that these tournaments can record no more
        op.concerns(player for duel in hit for player in duel.players)
        voided: set[str] = set()
        for tournament in tournaments:
            duels = tuple(duel.id for duel in hit if duel.tournament == tournament.state.id)
            voided |= _struck(tournament.run(commands.DeclareOutage(outage, duels, op.note, cascade)))
        for duel in hit:
            if duel.id not in voided:
                OperatedDuel(op, duel.id).run(duel_commands.Unrate(op.note))
        declared = {"reason": op.note.reason, "by": by}
        op.write(lambda: Outage.objects.get_or_create(since=since, until=until, defaults=declared))
    # A duel that ended just now may have been rated before the outage was there to see.
    for duel in [] if op.is_preview else duel_selectors.cut_short_by(outage):
        if duel.rating_changes:
            duel_writer.run(duel.id, duel_commands.Unrate(op.note))
    return hit


def _struck(decided: Iterable[events.Event]) -> set[str]:
    return {event.duel for event in decided if isinstance(event, events.DuelStruck)}
