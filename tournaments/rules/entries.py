"""Who takes part: entering, checking in, seeds, withdrawing, and the start."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta

from duels.rules.events import Note, PlayerId
from duels.rules.refusals import Invalid, Refusal
from tournaments.rules import commands as c
from tournaments.rules import conditions, draw, indexes, keyed, places, waiting_list
from tournaments.rules import events as e
from tournaments.rules.definition import MAX_GROUP, MAX_PLAYERS
from tournaments.rules.desk import Desk
from tournaments.rules.progress import open_stage
from tournaments.rules.tournament import UNFINISHED, Status, Tournament

NOT_CANCELLED: tuple[Status, ...] = (*UNFINISHED, "finished")
GIVEN_ORDER = Note("The order was given at the start.")


def takes_entries(t: Tournament) -> bool:
    """Before the start, or late if the first stage's format allows it."""
    is_first_stage = t.is_under_way and len(t.stages) == 1
    return t.status == "open" or (is_first_stage and t.stage.plan.format_rules.takes_entries(t))


def enter(desk: Desk, command: c.Enter) -> None:
    t = desk.state
    already = set(t.still_in(command.players))
    already |= {p for p in command.players if t.status == "open" and waiting_list.is_on_it(t, p)}
    if newcomers := [player for player in dict.fromkeys(command.players) if player not in already]:
        _check_entry(t, newcomers, command)
        room = _places_for(t, newcomers)
        desk.emit(*(e.PlayerEntered(player, command.by) for player in newcomers[:room]))
        desk.emit(*(e.PlayerWaitlisted(player, command.by) for player in newcomers[room:]))
    if t.status == "open":  # later, everyone who enters is seeded last
        note = Note("From a roster.", command.by)
        give_seeds(desk, command.seeds, note)
        give_groups(desk, command.groups, note)
        _require_room_in_groups(t, set(command.groups.values()))


def _check_entry(t: Tournament, newcomers: Sequence[PlayerId], command: c.Enter) -> None:
    known = [t.entries[player].status for player in newcomers if player in t.entries]
    was_admitted = command.by_staff or known in (["dropped"], ["waiting"])
    if t.definition.entry == "staff" and not was_admitted:
        raise Refusal("forbidden", "Only the organisers enter players in this tournament. Ask one of them.")
    if "disqualified" in known:
        raise Refusal(
            "forbidden", "A player who was disqualified stays out until an operator reinstates them."
        )
    if not takes_entries(t):
        why = "Only a first Swiss stage with a round to come, or an arena before its end, takes late entries."
        raise Refusal("wrong_status", f"This tournament is {t.status}, and entries are closed. {why}")
    for player in () if was_admitted else newcomers:
        if not t.line_of(player, 1):
            rating = command.ratings.get(player, 0)
            conditions.require_met(t.definition, rating=rating, knows_code=command.knows_code)


def _places_for(t: Tournament, newcomers: Sequence[PlayerId]) -> int:
    """For how many of them. Without a waiting list it is all, or a refusal."""
    if t.status == "open" and t.definition.waiting_list:
        if t.entered + t.waiting + len(newcomers) > MAX_PLAYERS:
            raise Refusal("tournament_full", f"With its waiting list, a tournament holds {MAX_PLAYERS:,}.")
        return t.definition.capacity - t.entered
    returning = t.lines_of(newcomers, stage=1) if t.stages else {}  # they still have their places
    require_room(t, len(newcomers) - len(returning))
    return len(newcomers)


def require_room(t: Tournament, more: int) -> None:
    if t.players + more > t.definition.capacity:
        room = f"room for {t.definition.capacity:,} players"
        raise Refusal("tournament_full", f"This tournament has {room}, and {t.players:,} have entered.")


def check_in(desk: Desk, command: c.CheckIn) -> None:
    t, entry = desk.state, desk.state.entries.get(command.player)
    if entry and entry.status == "dropped":  # too late for the start, but perhaps not for the next round
        enter(desk, c.Enter((command.player,), command.by, command.by_staff))
    elif not entry or entry.status not in ("entered", "waiting"):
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
    give_seeds(desk, {player: seeds.get(player) for player in desk.state.field}, command.note)


def give_seeds(desk: Desk, seeds: Mapping[PlayerId, int | None], note: Note) -> None:
    entries = desk.state.entries
    desk.emit(
        *(
            e.PlayerSeeded(player, seed, note)
            for player, seed in seeds.items()
            if entries[player].seed != seed
        )
    )


def give_groups(desk: Desk, groups: Mapping[PlayerId, int], note: Note) -> None:
    entries = desk.state.entries
    desk.emit(*(e.PlayerGrouped(p, group, note) for p, group in groups.items() if entries[p].group != group))


def _require_room_in_groups(t: Tournament, groups: set[int]) -> None:
    if not groups:
        return
    entries = (keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, status) for status in ("entered", "waiting"))
    sizes = Counter(entry.group for found in entries for entry in found.values())
    for group in sorted(groups):
        if sizes[group] > MAX_GROUP:
            why = f"A group holds {MAX_GROUP} players, and group {group} would have {sizes[group]:,}."
            raise Refusal("tournament_full", why)


def withdraw(desk: Desk, command: c.Withdraw) -> None:
    entry = desk.state.entries.get(command.player)
    if entry and entry.status in ("entered", "absent", "waiting"):  # the last two might otherwise get in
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
    if desk.state.awaits_roster:
        why = f"It takes its players from tournament {desk.state.follows}, which is not over."
        raise Refusal("wrong_status", f"{why} Wait for that one, or cancel it.")
    _drop_those_not_checked_in(desk)
    if _has_too_few(desk.state):
        who = "checked in" if desk.events else "entered"
        raise Refusal("wrong_status", f"To start, a tournament needs at least two players {who}.")
    _begin(desk, command, command.by)


def start_on_time(desk: Desk, command: c.StartOnTime) -> None:
    t = desk.state
    if (
        t.status != "open"
        or t.awaits_roster
        or not t.definition.starts_at
        or desk.now < t.definition.starts_at
    ):
        return
    if command.fell_in_outage and (minutes := t.definition.check_in_minutes):
        desk.emit(e.StartPostponed(desk.now + timedelta(minutes=minutes)))
        return
    _drop_those_not_checked_in(desk)
    if _has_too_few(t):
        desk.emit(e.TournamentCancelled(Note("There were fewer than two players at the start.")))
    else:
        _begin(desk, command, by=None)


def _has_too_few(t: Tournament) -> bool:
    return t.players < 2 and not t.definition.stages[0].is_arena


def _drop_those_not_checked_in(desk: Desk) -> None:
    t = desk.state
    opens_at = t.definition.check_in_opens_at
    if opens_at and opens_at <= desk.now:  # an earlier start gave nobody the chance
        desk.emit(*(e.PlayerDropped(player) for player in t.field if not t.entries[player].checked_in))
        waiting_list.move_up(desk, only_checked_in=True)


def _begin(desk: Desk, command: c.Start | c.StartOnTime, by: PlayerId | None) -> None:
    t = desk.state
    field = t.still_in(dict.fromkeys((*command.order, *t.field)))  # with any who have just moved up
    given = {player: seed for player in field if (seed := t.entries[player].seed)}
    seeds = sorted(field, key=lambda player: (player not in given, given.get(player, 0)))
    if command.draw:
        desk.emit(*draw.revealed(t, command.draw))
    elif t.draw_commitment:  # an order that no draw gave is somebody's decision
        give_seeds(desk, {player: seed for seed, player in enumerate(seeds, start=1)}, GIVEN_ORDER)
    desk.emit(e.TournamentStarted(desk.now, by))
    open_stage(desk, seeds)
