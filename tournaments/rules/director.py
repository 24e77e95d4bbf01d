"""Deciding a tournament's commands."""

from collections.abc import Callable, Set
from datetime import datetime
from typing import Any

from duels.rules.events import PlayerId
from tournaments.rules import arena, check_in, control, entries, ladder, progress, rulings, waiting_list
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.tournament import Tournament

_HANDLERS: dict[type[c.Command], Callable[[Desk, Any], None]] = {
    c.Enter: entries.enter,
    c.CarryOver: ladder.carry_over,
    c.CheckIn: entries.check_in,
    c.Reseed: entries.reseed,
    c.Disqualify: entries.disqualify,
    c.Withdraw: entries.withdraw,
    c.Start: entries.start,
    c.StartOnTime: entries.start_on_time,
    c.GiveBack: check_in.give_back,
    c.Record: progress.record,
    c.OpenDuels: progress.open_duels,
    c.PairRound: progress.pair_round,
    c.VoidLeftovers: progress.void_leftovers,
    c.AddAnswers: arena.add_answers,
    c.EndArena: arena.end,
    c.ClearArena: arena.clear,
    c.Edit: control.edit,
    c.Pause: control.pause,
    c.Resume: control.resume,
    c.Cancel: control.cancel,
    c.Rule: rulings.rule,
    c.Reinstate: rulings.reinstate,
    c.Void: rulings.void,
    c.DeclareOutage: rulings.declare_outage,
}


def decide(
    t: Tournament,
    command: c.Command,
    now: datetime,
    started_duels: Set[str] = frozenset(),
    banned: Set[PlayerId] = frozenset(),
) -> list[e.Event]:
    """`started_duels` holds those of the open duels that someone has started, as far as it matters.

    `banned` holds the entrants whose accounts are closed. It matters only when a finished tournament reopens.
    """
    return decide_at(Desk(t, now, started_duels, banned), command)


def decide_at(desk: Desk, command: c.Command) -> list[e.Event]:
    _HANDLERS[type(command)](desk, command)
    if desk.events and not isinstance(command, c.OpenDuels | c.AddAnswers):  # a new duel decides nothing
        waiting_list.move_up(desk)
        progress.settle(desk)
    return desk.events
