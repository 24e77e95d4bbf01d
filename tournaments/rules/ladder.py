"""From one run of a schedule to the next: who stays, who goes up and who goes down."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby, islice, pairwise
from typing import Literal

from duels.rules.events import Note, PlayerId
from tournaments.rules import commands as c
from tournaments.rules import entries, indexes, keyed, standings, waiting_list
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.state import Tournament

Move = Literal["up", "down"]
Divisions = list[list[PlayerId]]
CARRIED_OVER = Note("From the last run.")


def places_swapped(promote: int, upper: int, lower: int) -> int:
    """Between divisions of these sizes. At most half of either, so that nobody goes both ways."""
    return min(promote, upper // 2, lower // 2)


def moves(t: Tournament, group: int) -> dict[int, Move]:
    """By rank in this group of the first stage."""
    if not t.promote or not t.stages[0].plan.has_tiers or t.status == "cancelled":
        return {}
    above, own, below = (len(keyed.find(t.lines, indexes.LINES_BY_GROUP, 1, group + n)) for n in (-1, 0, 1))
    up, down = places_swapped(t.promote, above, own), places_swapped(t.promote, own, below)
    return {rank: "up" if rank <= up else "down" for rank in range(1, own + 1) if not up < rank <= own - down}


def next_divisions(last: Tournament, promote: int, closed: Sequence[PlayerId] = ()) -> Divisions:
    """Of a run that is over. A place that someone leaves is filled from below, so nobody drops unmarked."""
    divisions = _divisions(last)
    for upper, lower in pairwise(divisions if last.status == "finished" else ()):
        if count := places_swapped(promote, len(upper), len(lower)):
            upper[-count:], lower[:count] = lower[:count], upper[-count:]
    gone = set(closed)
    staying = (
        player for division in divisions for player in division if player not in gone and _stays(last, player)
    )
    return [list(islice(staying, len(division))) for division in divisions]


def _divisions(t: Tournament) -> Divisions:
    """A run that was cancelled hands on its players as it had them."""
    if not t.stages:
        listed = keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "entered")

        def group_of(player: PlayerId) -> int:
            return listed[player].group or t.definition.stages[0].groups

        return [list(group) for _, group in groupby(sorted(listed, key=group_of), group_of)]
    stage = t.stages[0]
    if t.status == "cancelled":
        return [list(group) for group in (stage.groups if stage.plan.has_tiers else [stage.seeds])]
    if not stage.plan.has_tiers:
        return [[line.player for _, line in standings.overall(t)]]
    by_rank = sorted(standings.table(t, stage), key=lambda line: (line.group, line.rank))
    return [[line.player for line in group] for _, group in groupby(by_rank, lambda line: line.group)]


def _stays(t: Tournament, player: PlayerId) -> bool:
    """Someone whose opponents all left had no chance to play."""
    lines = [kept.line for stage in t.stages if (kept := t.line_of(player, stage.number))]
    took_part = any(line.scores or (line.wins and not line.losses) for line in lines)
    return t.is_in(player) and (took_part or t.status == "cancelled")


def carry_over(desk: Desk, command: c.CarryOver) -> None:
    """Places go to those who return, then to the last run's waiting list, and then to newcomers."""
    t = desk.state
    if t.status != "open" or not t.awaits_roster:
        return
    group_of = {p: number for number, players in enumerate(command.divisions, start=1) for p in players}
    claims = dict.fromkeys((*group_of, *command.waiting, *t.field, *waiting_list.players(t)))
    keyed.load(t.entries, claims)
    queue = [p for p in claims if p not in t.entries or t.entries[p].status in ("entered", "waiting")]
    placed, left_over = queue[: t.definition.capacity], queue[t.definition.capacity :]
    desk.emit(e.RosterCarriedOver(command.source, command.divisions, command.waiting))
    desk.emit(*(e.PlayerWaitlisted(player, None) for player in left_over))
    desk.emit(*(_given_a_place(t, player) for player in placed if not t.is_in(player)))
    seeds = {player: seed for seed, player in enumerate(placed, start=1) if player in group_of}
    entries.give_seeds(desk, seeds, CARRIED_OVER)
    if t.definition.stages[0].has_tiers and len(command.divisions) > 1:
        entries.give_groups(desk, {p: group_of[p] for p in seeds if not t.entries[p].group}, CARRIED_OVER)
    opens_at = t.definition.check_in_opens_at
    if opens_at and opens_at < desk.now:  # they could not check in until now
        desk.emit(e.StartPostponed(desk.now + timedelta(minutes=t.definition.check_in_minutes or 0)))


def _given_a_place(t: Tournament, player: PlayerId) -> e.Event:
    return e.PlayerMovedUp(player) if waiting_list.is_on_it(t, player) else e.PlayerEntered(player, None)
