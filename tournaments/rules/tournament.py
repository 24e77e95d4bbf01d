"""Folding a tournament's events into its state, which `state` defines.

`evolve` updates the state in place, since copying thousands of matches for every event would make replay
quadratic. Deciding works on a copy.
"""

from datetime import timedelta

from msgspec.structs import replace

from duels.rules.events import PlayerId
from duels.rules.span import Span
from tournaments.rules import events as e
from tournaments.rules import indexes, keyed, lines
from tournaments.rules import match as match_rules
from tournaments.rules.later_options import with_later_fields
from tournaments.rules.match import Match
from tournaments.rules.state import (
    UNDER_WAY,
    UNFINISHED,
    Assignment,
    Entry,
    EntryStatus,
    Stage,
    Status,
    Tournament,
)

__all__ = ["UNDER_WAY", "UNFINISHED", "Entry", "EntryStatus", "Stage", "Status", "Tournament", "evolve"]


def evolve(t: Tournament | None, event: e.Event) -> Tournament:
    if t is None:
        if not isinstance(event, e.TournamentCreated):
            raise TypeError(f"A tournament cannot begin with {type(event).__name__}.")
        return Tournament(event.tournament, event.created_at, event.definition, event.schedule)
    if isinstance(event, e.MatchEvent):
        _evolve_matches(t, event)
    elif not (_evolve_entries(t, event) or _evolve_stages(t, event) or _evolve_status(t, event)):
        raise TypeError(f"{type(event).__name__} cannot happen to a tournament that exists.")
    return t


def _evolve_matches(t: Tournament, event: e.MatchEvent) -> None:
    old = None if isinstance(event, e.MatchMade) else t.matches[event.match]
    if isinstance(event, e.MatchMade):
        t.matches[event.match] = made = match_rules.made(event, t.match_count)
        _count_match(t, made, 1)
        for feed in filter(None, event.feeds):
            feeder = t.matches[feed.match]
            t.matches[feed.match] = replace(
                feeder, leads_to=tuple(dict.fromkeys((*feeder.leads_to, made.key)))
            )
    elif isinstance(event, e.MatchRemoved):
        _count_match(t, t.matches[event.match], -1)
        del t.matches[event.match]
    else:
        t.matches[event.match] = match_rules.evolve(t.matches[event.match], event)
    if isinstance(event, e.DuelAssigned):
        t.assignments[event.duel] = Assignment(event.match)
        _open_round(t, t.matches[event.match])
    lines.recount(t, old, t.matches.get(event.match))


def _change_stage(t: Tournament, **fields: object) -> None:
    t.stages = (*t.stages[:-1], replace(t.stage, **fields))


def _open_round(t: Tournament, match: Match) -> None:
    opened, bracket = t.stage.rounds_opened, match.bracket or ""
    if match.round > opened.get(bracket, 0):
        _change_stage(t, rounds_opened=opened | {bracket: match.round})


def _count_match(t: Tournament, match: Match, change: int) -> None:
    stage, bracket = t.stage, match.bracket or ""
    widths = [*stage.widths.get(bracket, ()), 0]
    widths[match.round - 1] += change
    _change_stage(t, widths=stage.widths | {bracket: tuple(filter(None, widths))})
    t.match_count += change


_ENTRY_STATUS_AFTER: dict[type[e.Event], EntryStatus] = {
    e.PlayerDropped: "dropped",
    e.PlayerWithdrew: "withdrawn",
    e.PlayerDisqualified: "disqualified",
    e.PlayerFoundAbsent: "absent",
    e.PlayerReinstated: "entered",
    e.PlayerPutBack: "entered",
    e.PlayerMovedUp: "entered",
}


def _evolve_entries(t: Tournament, event: e.Event) -> bool:
    match event:
        case e.PlayerEntered():
            _enter(t, event.player)
        case e.PlayerWaitlisted():
            _put_on_waiting_list(t, event.player)
        case e.PlayerGrouped():
            t.entries[event.player] = replace(t.entries[event.player], group=event.group)
        case e.PlayerSeeded():
            t.entries[event.player] = replace(t.entries[event.player], seed=event.seed)
        case e.PlayerCheckedIn():
            t.entries[event.player] = replace(t.entries[event.player], checked_in=True)
        case (
            e.PlayerDropped(player)
            | e.PlayerWithdrew(player)
            | e.PlayerDisqualified(player)
            | e.PlayerFoundAbsent(player)
            | e.PlayerReinstated(player)
            | e.PlayerPutBack(player)
            | e.PlayerMovedUp(player)
        ):
            status = _ENTRY_STATUS_AFTER[type(event)]
            _count_entry(t, player, status)
            t.entries[player] = replace(t.entries[player], status=status)
            lines.rank_again(t, player)
        case _:
            return False
    return True


def _count_entry(t: Tournament, player: PlayerId, status: EntryStatus) -> None:
    old = entry.status if (entry := t.entries.get(player)) else None
    t.entered += (status == "entered") - (old == "entered")
    t.waiting += (status == "waiting") - (old == "waiting")


def _put_at_the_back(t: Tournament, player: PlayerId, status: EntryStatus) -> None:
    _count_entry(t, player, status)
    t.entries_made += 1
    if player in t.entries:
        del t.entries[player]
    t.entries[player] = Entry(status, position=t.entries_made)


def _put_on_waiting_list(t: Tournament, player: PlayerId) -> None:
    """Someone who only makes room for the last run's players keeps their check-in, seed and group."""
    old = t.entries.get(player)
    _put_at_the_back(t, player, "waiting")
    if old and old.status in ("entered", "waiting"):
        t.entries[player] = replace(old, status="waiting", position=t.entries_made)


def _enter(t: Tournament, player: PlayerId) -> None:
    _put_at_the_back(t, player, "entered")
    if t.stages and t.line_of(player, 1):
        t.entries[player] = replace(t.entries[player], returned_after=len(t.stage.widths.get("", ())))
    elif t.stages:
        seeds = t.stages[0].seeds + (player,)  # noqa: RUF005 (unpacking would read a stored stage's seeds)
        t.stages = (replace(t.stages[0], seeds=seeds, size=t.stages[0].size + 1),)
        lines.add(t, e.Line(player, t.stage.size))


def _evolve_stages(t: Tournament, event: e.Event) -> bool:
    match event:
        case e.StageOpened():
            plan = t.definition.stages[event.stage - 1]
            stage = Stage(event.stage, plan, event.seeds, event.groups, event.rounds)
            t.stages = (*t.stages, replace(stage, size=len(event.seeds), group_count=len(event.groups)))
            lines.open_table(t)
        case e.StageTimed():
            _change_stage(t, starts_at=event.starts_at)
            if seconds := t.stage.plan.duration_seconds:
                _change_stage(t, ends_at=event.starts_at + timedelta(seconds=seconds), arena="open")
        case e.ArenaExtended():
            _change_stage(t, ends_at=event.ends_at)
        case e.ArenaEnded():
            _change_stage(t, arena="ended")
        case e.ArenaCleared():
            _change_stage(t, arena="cleared")
        case e.StageClosed(number, table) | e.StageReranked(number, table):
            stage = t.stages[number - 1]
            lines.close_table(t, stage, table)
            t.stages = (*t.stages[: number - 1], replace(stage, table=table), *t.stages[number:])
        case e.StageReseeded():
            _change_stage(t, seeds=event.seeds)
            lines.reseed_table(t)
        case e.StageReopened():
            for later in t.stages[event.stage :]:
                _forget(t, later)
            t.stages = (*t.stages[: event.stage - 1], replace(t.stages[event.stage - 1], table=None))
            t.status, t.champion = "paused" if t.paused_at else "running", None
            t.ranked_last, t.best_place = (), 1
            lines.reopen_table(t)
        case _:
            return False
    return True


def _forget(t: Tournament, stage: Stage) -> None:
    for match in t.matches_of(stage):
        del t.matches[match.key]
        t.match_count -= 1
    for key in keyed.find(t.lines, indexes.LINES_BY_SEED, stage.number):
        del t.lines[key]


def _evolve_status(t: Tournament, event: e.Event) -> bool:
    match event:
        case e.TournamentEdited():
            t.definition = event.definition
        case e.OptionsSet():
            t.definition = with_later_fields(t.definition, event.options, event.stages)
        case e.AlgorithmsChosen():
            t.algorithms = event.versions
        case e.DrawCommitted():
            t.draw_commitment = event.commitment
        case e.SiteRulesRead():
            t.site_rules = event.rules
        case e.SeasonLinked():
            t.follows, t.awaits_roster, t.promote = event.follows, bool(event.follows), event.promote
        case e.RosterCarriedOver():
            t.awaits_roster = False
        case e.StartPostponed():
            t.definition = replace(t.definition, starts_at=event.starts_at)
        case e.CheckInExtended():
            t.definition, t.resumed_at = replace(t.definition, starts_at=event.starts_at), event.gap.until
        case e.TournamentStarted():
            t.status, t.started_at = "running", event.started_at
        case e.TournamentPaused():
            t.status, t.paused_at = "paused", event.paused_at
        case e.TournamentResumed():
            t.pauses = (*t.pauses, Span(t.paused_at or event.resumed_at, event.resumed_at))
            t.status, t.paused_at = "running", None
        case e.TournamentFinished():
            t.status, t.champion = "finished", event.champion
        case e.PlacesDecided():
            t.champion, t.ranked_last, t.best_place = event.champion, event.ranked_last, event.best_place
        case e.TournamentCancelled():
            t.status, t.cancellation = "cancelled", event.note
        case (
            e.OutageDeclared() | e.VoidOrdered() | e.DuelReported() | e.DrawRevealed() | e.FieldRatingsRead()
        ):
            pass
        case _:
            return False
    return True
