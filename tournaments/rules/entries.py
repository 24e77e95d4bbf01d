"""Entering, withdrawing, and the start."""

from collections.abc import Sequence

from duels.rules.events import Note, PlayerId
from duels.rules.refusals import Refusal
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.progress import open_stage


def enter(desk: Desk, command: c.Enter) -> None:
    t = desk.state
    newcomers = [player for player in dict.fromkeys(command.players) if not t.is_in(player)]
    if not newcomers:
        return
    if t.definition.entry == "staff" and not command.by_staff:
        raise Refusal("forbidden", "Only the organisers enter players in this tournament. Ask one of them.")
    desk.require("open", to="enter")
    if len({*t.field, *newcomers}) > t.definition.capacity:
        raise Refusal("tournament_full", f"This tournament has room for {t.definition.capacity:,} players.")
    desk.emit(*(e.PlayerEntered(player, command.by) for player in newcomers))


def withdraw(desk: Desk, command: c.Withdraw) -> None:
    if desk.state.is_in(command.player):
        desk.require("open", "running", "paused", to="withdraw")
        desk.emit(e.PlayerWithdrew(command.player, command.note))


def start(desk: Desk, command: c.Start) -> None:
    if desk.state.started_at and desk.state.status != "cancelled":
        return
    desk.require("open", to="start")
    if len(desk.state.field) < 2:
        raise Refusal("wrong_status", "A tournament needs at least two players to start. Enter more first.")
    _begin(desk, command.order, command.by)


def start_on_time(desk: Desk, command: c.StartOnTime) -> None:
    t = desk.state
    if t.status != "open" or not t.definition.starts_at or desk.now < t.definition.starts_at:
        return
    if len(t.field) < 2:
        desk.emit(e.TournamentCancelled(Note("Fewer than two players at the start.")))
    else:
        _begin(desk, command.order, by=None)


def _begin(desk: Desk, order: Sequence[PlayerId], by: PlayerId | None) -> None:
    t = desk.state
    given = {player: entry.seed for player, entry in t.entries.items() if entry.seed}
    seeds = sorted(filter(t.is_in, order), key=lambda player: (player not in given, given.get(player, 0)))
    desk.emit(e.TournamentStarted(desk.now, by))
    open_stage(desk, seeds)
