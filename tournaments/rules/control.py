"""Operators steering a tournament as a whole: edit, pause, resume, cancel."""

from duels.rules.refusals import Invalid
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules import progress
from tournaments.rules.desk import Desk
from tournaments.rules.tournament import UNFINISHED


def edit(desk: Desk, command: c.Edit) -> None:
    desk.require("open", to="edit it")
    entered = desk.state.players
    if entered > command.definition.capacity:
        room = command.definition.capacity
        raise Invalid({"max_players": f"This leaves room for {room:,}, and {entered:,} have entered."})
    if command.definition != desk.state.definition:
        desk.emit(e.TournamentEdited(command.definition, command.note), *e.options_set(command.definition))


def pause(desk: Desk, command: c.Pause) -> None:
    if desk.state.status != "paused":
        desk.require("running", to="pause it")
        desk.emit(e.TournamentPaused(desk.now, command.note))


def resume(desk: Desk, command: c.Resume) -> None:
    if desk.state.status != "running":
        desk.require("paused", to="resume it")
        desk.emit(e.TournamentResumed(desk.now, command.note))


def cancel(desk: Desk, command: c.Cancel) -> None:
    if desk.state.status != "cancelled":
        desk.require(*UNFINISHED, to="cancel it")
        desk.emit(e.TournamentCancelled(command.note))
        if (
            desk.state.stages and desk.state.stage.plan.round_seconds
        ):  # a match may lack only some of its duels
            for match in desk.state.matches_that_are("called"):
                desk.emit(*(e.DuelStruck(match.key, duel, command.note) for duel in match.open_duels))
        progress.void_leftovers(desk, c.VoidLeftovers())
