"""A tournament's state: a fold over its events.

`evolve` updates the two big dictionaries in place, since copying thousands of matches for every event would
make replay quadratic. Their values are frozen, so `copy` is cheap, and deciding works on a copy.
"""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from duels.rules.events import Note, PlayerId
from duels.rules.span import Span
from tournaments.rules import events as e
from tournaments.rules import match as match_rules
from tournaments.rules.definition import Definition, StagePlan
from tournaments.rules.match import Match

Status = Literal["open", "running", "paused", "finished", "cancelled"]
UNDER_WAY: tuple[Status, ...] = ("running", "paused")
UNFINISHED: tuple[Status, ...] = ("open", *UNDER_WAY)
EntryStatus = Literal["entered", "dropped", "withdrawn", "absent", "disqualified"]


class Entry(Struct, frozen=True, omit_defaults=True):
    status: EntryStatus = "entered"
    seed: int | None = None  # as given before the start
    checked_in: bool = False
    returned_after: int = 0  # the last round paired before they came back to a Swiss


class Stage(Struct, frozen=True):
    number: int
    plan: StagePlan
    seeds: tuple[PlayerId, ...]
    groups: tuple[tuple[PlayerId, ...], ...]
    rounds: int
    table: tuple[e.Line, ...] | None = None  # frozen when the stage closes


class Tournament(Struct):
    id: str
    created_at: datetime
    definition: Definition
    schedule: str | None = None
    status: Status = "open"
    started_at: datetime | None = None
    paused_at: datetime | None = None
    pauses: tuple[Span, ...] = ()
    champion: PlayerId | None = None
    cancellation: Note | None = None
    stages: tuple[Stage, ...] = ()
    entries: dict[PlayerId, Entry] = {}  # in order of entry
    matches: dict[str, Match] = {}  # each after those that feed it

    def copy(self) -> "Tournament":
        return replace(self, entries=dict(self.entries), matches=dict(self.matches))

    @property
    def is_under_way(self) -> bool:
        return self.status in UNDER_WAY

    @property
    def stage(self) -> Stage:
        return self.stages[-1]

    @property
    def field(self) -> list[PlayerId]:
        """Who is entered or, after the start, who has taken part, by seed."""
        if self.stages:
            return list(self.stages[0].seeds)
        return [player for player, entry in self.entries.items() if entry.status == "entered"]

    def is_in(self, player: PlayerId | None) -> bool:
        """Entered, and not withdrawn in any way. Being knocked out is a matter for the bracket."""
        return player in self.entries and self.entries[player].status == "entered"

    def matches_of(self, stage: Stage) -> list[Match]:
        return [match for match in self.matches.values() if match.stage == stage.number]

    def unfinished(self) -> list[Match]:
        return [match for match in self.matches.values() if not match.decided_by]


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
    if isinstance(event, e.MatchMade):
        t.matches[event.match] = match_rules.made(event)
    elif isinstance(event, e.MatchRemoved):
        del t.matches[event.match]
    else:
        t.matches[event.match] = match_rules.evolve(t.matches[event.match], event)


_ENTRY_STATUS_AFTER: dict[type[e.Event], EntryStatus] = {
    e.PlayerDropped: "dropped",
    e.PlayerWithdrew: "withdrawn",
    e.PlayerDisqualified: "disqualified",
    e.PlayerFoundAbsent: "absent",
    e.PlayerReinstated: "entered",
}


def _evolve_entries(t: Tournament, event: e.Event) -> bool:
    match event:
        case e.PlayerEntered():
            t.entries.pop(event.player, None)  # one who returns goes to the back
            t.entries[event.player] = Entry()
            if t.stages and event.player in t.stages[0].seeds:
                t.entries[event.player] = Entry(returned_after=next(reversed(t.matches.values())).round)
            elif t.stages:
                t.stages = (replace(t.stages[0], seeds=(*t.stages[0].seeds, event.player)),)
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
        ):
            t.entries[player] = replace(t.entries[player], status=_ENTRY_STATUS_AFTER[type(event)])
        case _:
            return False
    return True


def _evolve_stages(t: Tournament, event: e.Event) -> bool:
    match event:
        case e.StageOpened():
            plan = t.definition.stages[event.stage - 1]
            t.stages = (*t.stages, Stage(event.stage, plan, event.seeds, event.groups, event.rounds))
        case e.StageClosed():
            t.stages = (*t.stages[:-1], replace(t.stage, table=event.table))
        case e.StageReopened():
            t.stages = (*t.stages[: event.stage - 1], replace(t.stages[event.stage - 1], table=None))
            t.matches = {key: match for key, match in t.matches.items() if match.stage <= event.stage}
            t.status, t.champion = "paused" if t.paused_at else "running", None
        case _:
            return False
    return True


def _evolve_status(t: Tournament, event: e.Event) -> bool:
    match event:
        case e.TournamentEdited():
            t.definition = event.definition
        case e.StartPostponed():
            t.definition = replace(t.definition, starts_at=event.starts_at)
        case e.TournamentStarted():
            t.status, t.started_at = "running", event.started_at
        case e.TournamentPaused():
            t.status, t.paused_at = "paused", event.paused_at
        case e.TournamentResumed():
            t.pauses = (*t.pauses, Span(t.paused_at or event.resumed_at, event.resumed_at))
            t.status, t.paused_at = "running", None
        case e.TournamentFinished():
            t.status, t.champion = "finished", event.champion
        case e.TournamentCancelled():
            t.status, t.cancellation = "cancelled", event.note
        case e.OutageDeclared():
            pass
        case _:
            return False
    return True
