"""Who takes part: entering, checking in, seeds, withdrawing, and the start."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from duels.rules.events import Note, PlayerId
from duels.rules.refusals import Invalid, Refusal
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules import places
from tournaments.rules.desk import Desk
from tournaments.rules.progress import open_stage
from tournaments.rules.tournament import UNFINISHED, Status, Tournament

NOT_CANCELLED: tuple[Status, ...] = (*UNFINISHED, "finished")


def takes_entries(t: Tournament) -> bool:
    """Before the start, or late if the first stage's format allows it."""
    is_first_stage = t.is_under_way and len(t.stages) == 1
    return t.status == "open" or (is_first_stage and t.stage.plan.format_rules.takes_entries(t))


def enter(desk: Desk, command: c.Enter) -> None:
    t = desk.state
    already = set(t.still_in(command.players))
    if newcomers := [player for player in dict.fromkeys(command.players) if player not in already]:
        _check_entry(t, newcomers, command.by_staff)
        desk.emit(*(e.PlayerEntered(player, command.by) for player in newcomers))
    if t.status == "open":  # later, everyone who enters is seeded last
        _seed(desk, command.seeds, Note("From a roster.", command.by))


def _check_entry(t: Tournament, newcomers: Sequence[PlayerId], by_staff: bool) -> None:
    known = [t.entries[player].status for player in newcomers if player in t.entries]
    if t.definition.entry == "staff" and not by_staff and known != ["dropped"]:
        raise Refusal("forbidden", "Only the organisers enter players in this tournament. Ask one of them.")
    if "disqualified" in known:
        raise Refusal(
            "forbidden", "A player who was disqualified stays out until an operator reinstates them."
        )
    if not takes_entries(t):
        why = "Only a first Swiss stage with a round to come takes late entries."
        raise Refusal("wrong_status", f"This tournament is {t.status}, and entries are closed. {why}")
    returning = t.lines_of(newcomers, stage=1) if t.stages else {}  # they still have their places
    require_room(t, len(newcomers) - len(returning))


def require_room(t: Tournament, more: int) -> None:
    if t.players + more > t.definition.capacity:
        room = f"room for {t.definition.capacity:,} players"
        raise Refusal("tournament_full", f"This tournament has {room}, and {t.players:,} have entered.")


def check_in(desk: Desk, command: c.CheckIn) -> None:
    t, entry = desk.state, desk.state.entries.get(command.player)
    if entry and entry.status == "dropped":  # too late for the start, but perhaps not for the next round
        enter(desk, c.Enter((command.player,), command.by, command.by_staff))
    elif not entry or entry.status != "entered":
        raise Refusal("forbidden", "Only a player who is entered can check in. Enter first.")
    elif not entry.checked_in and not t.is_under_way:
        desk.require("open", to="check in")
        opens_at = t.definition.check_in_opens_at
        if not opens_at:
            raise Refusal("wrong_status", "This tournament has no check-in. Being entered is enough.")
        if desk.now < opens_at and not command.by_staff:
            raise Refusal("wrong_status", f"Check-in opens at {opens_at:%Y-%m-%d %H:%M} UTC. Come back then.")
        desk.emit(e.PlayerCheckedIn(command.player, command.by))


def reseed(desk: Desk, command: c.Reseed) -> None:
    desk.require("open", to="reseed it")
    seeds = {player: seed for seed, player in enumerate(command.players, start=1)}
    if len(seeds) < len(command.players) or len(desk.state.still_in(seeds)) < len(seeds):
        raise Invalid({"players": "Name only players who are entered, and each only once."})
    _seed(desk, {player: seeds.get(player) for player in desk.state.field}, command.note)


def _seed(desk: Desk, seeds: Mapping[PlayerId, int | None], note: Note) -> None:
    entries = desk.state.entries
    desk.emit(
        *(
            e.PlayerSeeded(player, seed, note)
            for player, seed in seeds.items()
            if entries[player].seed != seed
        )
    )


def withdraw(desk: Desk, command: c.Withdraw) -> None:
    entry = desk.state.entries.get(command.player)
    if entry and entry.status in ("entered", "absent"):  # an absent player might otherwise be reinstated
        desk.require(*UNFINISHED, to="withdraw")
        desk.emit(e.PlayerWithdrew(command.player, command.note))


def disqualify(desk: Desk, command: c.Disqualify) -> None:
    entry = desk.state.entries.get(command.player)
    if not entry:
        raise Invalid({"player": "This player never entered the tournament."})
    if entry.status != "disqualified":
        desk.require(*NOT_CANCELLED, to="disqualify a player")
        desk.emit(e.PlayerDisqualified(command.player, command.note))
        if desk.state.status == "finished":
            places.finish(desk)


def start(desk: Desk, command: c.Start) -> None:
    if desk.state.started_at and desk.state.status != "cancelled":
        return
    desk.require("open", to="start")
    _drop_those_not_checked_in(desk)
    if desk.state.players < 2:
        who = "checked in" if desk.events else "entered"
        raise Refusal("wrong_status", f"To start, a tournament needs at least two players {who}.")
    _begin(desk, command.order, command.by)


def start_on_time(desk: Desk, command: c.StartOnTime) -> None:
    t = desk.state
    if t.status != "open" or not t.definition.starts_at or desk.now < t.definition.starts_at:
        return
    if command.fell_in_outage and (minutes := t.definition.check_in_minutes):
        desk.emit(e.StartPostponed(desk.now + timedelta(minutes=minutes)))
        return
    _drop_those_not_checked_in(desk)
    if t.players < 2:
        desk.emit(e.TournamentCancelled(Note("There were fewer than two players at the start.")))
    else:
        _begin(desk, command.order, by=None)


def _drop_those_not_checked_in(desk: Desk) -> None:
    t = desk.state
    opens_at = t.definition.check_in_opens_at
    if opens_at and opens_at <= desk.now:  # an earlier start gave nobody the chance
        desk.emit(*(e.PlayerDropped(player) for player in t.field if not t.entries[player].checked_in))


def _begin(desk: Desk, order: Sequence[PlayerId], by: PlayerId | None) -> None:
    t = desk.state
    field = t.still_in(order)
    given = {player: seed for player in field if (seed := t.entries[player].seed)}
    seeds = sorted(field, key=lambda player: (player not in given, given.get(player, 0)))
    desk.emit(e.TournamentStarted(desk.now, by))
    open_stage(desk, seeds)
