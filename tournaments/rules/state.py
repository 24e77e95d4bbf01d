"""A tournament's state: a small head, and four keyed collections that grow with the field."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from duels.rules.events import Note, PlayerId
from duels.rules.settings import Rules
from duels.rules.span import Span
from tournaments.rules import events as e
from tournaments.rules import indexes, keyed
from tournaments.rules.definition import Definition, StagePlan
from tournaments.rules.keyed import EVERYTHING
from tournaments.rules.match import UNFINISHED_PHASES, Match, Phase

Status = Literal["open", "running", "paused", "finished", "cancelled"]
UNDER_WAY: tuple[Status, ...] = ("running", "paused")
UNFINISHED: tuple[Status, ...] = ("open", *UNDER_WAY)
EntryStatus = Literal["entered", "dropped", "withdrawn", "absent", "disqualified", "waiting"]
ArenaStatus = Literal["open", "ended", "cleared"]
Order = tuple[int | float, ...]  # the lowest comes first


class Entry(Struct, frozen=True, omit_defaults=True):
    status: EntryStatus = "entered"
    seed: int | None = None  # as given before the start
    checked_in: bool = False
    returned_after: int = 0  # the last round paired before they came back to a Swiss
    position: int = 0  # in order of entry
    group: int | None = None  # as given before the start

    @property
    def listed_at(self) -> Order:
        """Before the start, those with a seed are listed first. The waiting list is a plain queue."""
        seed = None if self.status == "waiting" else self.seed
        return not seed, seed or 0, self.position


class StageLine(Struct, frozen=True, array_like=True, gc=False):
    """All that is kept of one player in one stage, so that its table never has to read the matches."""

    stage: int
    line: e.Line  # it has a rank only in a group: elsewhere one result would renumber thousands
    matches: tuple[str, ...] = ()
    met: dict[PlayerId, int] = {}  # in a table: each opponent, and the half points won from them
    has_had_bye: bool = False
    level: Order = ()  # if it is not empty, lines with the same one share a rank
    order: Order = ()  # it begins with the level
    went_on: bool = False  # to the next stage
    at_close: e.Line | None = None  # the line of the stage's closed table, if `line` may differ from it
    weakest: int = 0  # the half points of their weakest opponent, if a tie-break needs them

    @property
    def official(self) -> e.Line:
        """A closed table stands as the ledger has it."""
        return self.at_close or self.line

    @property
    def seed(self) -> int:
        return self.line.seed

    @property
    def group(self) -> int | None:
        return self.line.group


class Assignment(Struct, frozen=True, array_like=True):
    """The match that a duel was opened for. A ruling may since have removed it, or started it afresh."""

    match: str


class Stage(Struct, frozen=True):
    """`seeds`, `groups` and `table` are as long as the field, so a stored head leaves them out."""

    number: int
    plan: StagePlan
    seeds: tuple[PlayerId, ...]
    groups: tuple[tuple[PlayerId, ...], ...]
    rounds: int
    table: tuple[e.Line, ...] | None = None  # frozen when the stage closes
    size: int = 0
    group_count: int = 0
    widths: dict[str, tuple[int, ...]] = {}  # how many matches each round has, by bracket ("" in a table)
    rounds_opened: dict[str, int] = {}  # the last round that has had a duel, by bracket too
    starts_at: datetime | None = None  # of a league or an arena
    ends_at: datetime | None = None  # of an arena
    arena: ArenaStatus | None = None

    @property
    def is_closed(self) -> bool:
        return self.table is not None

    def plan_of(self, match: Match) -> StagePlan:
        """A final may be longer than the other matches."""
        duels = self.plan.final_duels
        is_longer = duels and self.plan.format_rules.is_final(self, match)
        return replace(self.plan, duels=duels) if is_longer else self.plan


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
    ranked_last: tuple[PlayerId, ...] = ()  # once it is finished: the disqualified
    best_place: int = 1  # without a champion, nobody is first
    cancellation: Note | None = None
    stages: tuple[Stage, ...] = ()
    # In a stored tournament these four are overlays (see `keyed`), and to go through one reads every row.
    entries: dict[PlayerId, Entry] = {}  # in order of entry
    matches: dict[str, Match] = {}  # each after those that feed it
    lines: dict[tuple[int, PlayerId], StageLine] = {}  # by stage and player
    assignments: dict[str, Assignment] = {}  # by duel
    entries_made: int = 0
    entered: int = 0  # those of them who are still in
    match_count: int = 0
    resumed_at: datetime | None = None  # the end of the last gap whose time was given back to check-in
    waiting: int = 0  # on the waiting list
    follows: str | None = None  # the run of its schedule whose players it takes over
    awaits_roster: bool = False
    promote: int | None = None
    algorithms: dict[str, int] = {}
    draw_commitment: str | None = None
    site_rules: Rules = Rules()

    def copy(self) -> "Tournament":
        """The collections' values are frozen, so they are shared."""
        return replace(
            self,
            entries=self.entries.copy(),
            matches=self.matches.copy(),
            lines=self.lines.copy(),
            assignments=self.assignments.copy(),
        )

    @property
    def is_under_way(self) -> bool:
        return self.status in UNDER_WAY

    @property
    def is_a_season(self) -> bool:
        """Its schedule carries its players over to the next run."""
        return self.promote is not None

    @property
    def stage(self) -> Stage:
        return self.stages[-1]

    # Players

    @property
    def field(self) -> list[PlayerId]:
        """Who is entered or, after the start, who has taken part, by seed."""
        if self.stages:
            return list(self.stages[0].seeds)
        entries = keyed.find(self.entries, indexes.ENTRIES)
        return [player for player, entry in entries.items() if entry.status == "entered"]

    @property
    def players(self) -> int:
        """The size of the field."""
        return self.stages[0].size if self.stages else self.entered

    def is_in(self, player: PlayerId | None) -> bool:
        """Entered, and not withdrawn in any way. Being knocked out is a matter for the bracket."""
        entry = None if player is None else self.entries.get(player)
        return entry is not None and entry.status == "entered"

    def still_in(self, players: Iterable[PlayerId]) -> list[PlayerId]:
        players = list(players)
        keyed.load(self.entries, players)
        return list(filter(self.is_in, players))

    def line_of(self, player: PlayerId, stage: int) -> StageLine | None:
        return self.lines.get((stage, player))

    def last_line_of(self, player: PlayerId) -> StageLine | None:
        """In the last stage that they reached."""
        return next(filter(None, (self.line_of(player, stage.number) for stage in self.stages[::-1])), None)

    def lines_of(self, players: Iterable[PlayerId], stage: int) -> dict[PlayerId, StageLine]:
        """Of those who have one."""
        keys = [(stage, player) for player in players]
        keyed.load(self.lines, keys)
        return {key[1]: line for key in keys if (line := self.lines.get(key))}

    # Matches

    def matches_named(self, keys: Iterable[str]) -> list[Match]:
        """Those that exist, in their order."""
        keys = set(keys)
        keyed.load(self.matches, keys)
        return sorted(filter(None, map(self.matches.get, keys)), key=lambda match: match.position)

    def matches_given(self, duels: Iterable[str]) -> list[Match]:
        """Those that have had any of these duels."""
        duels = set(duels)
        keyed.load(self.assignments, duels)
        found = self.matches_named(each.match for each in map(self.assignments.get, duels) if each)
        return [match for match in found if duels.intersection(match.duels)]

    def matches_played_by(self, player: PlayerId, stage: int | None = None) -> list[Match]:
        lines = (self.line_of(player, each.number) for each in self.stages if stage in (None, each.number))
        return self.matches_named(key for line in lines if line for key in line.matches)

    def matches_in(self, stage: int, section: str, round: int, part: slice = EVERYTHING) -> list[Match]:
        found = keyed.find(self.matches, indexes.MATCHES_BY_SECTION, stage, section, round, part=part)
        return list(found.values())

    def matches_that_are(self, phase: Phase, part: slice = EVERYTHING) -> list[Match]:
        return list(keyed.find(self.matches, indexes.MATCHES_BY_PHASE, phase, part=part).values())

    def matches_of(self, stage: Stage) -> list[Match]:
        return list(keyed.find(self.matches, indexes.MATCHES_BY_STAGE, stage.number).values())

    def last_matches(self, count: int) -> list[Match]:
        return list(keyed.find(self.matches, indexes.MATCHES, since=self.match_count - count).values())

    def first_unfinished(self) -> Match | None:
        """The earliest of those that lead their phase. Any that are called are led by the one due first."""
        leaders = (match for phase in UNFINISHED_PHASES for match in self.matches_that_are(phase, slice(1)))
        return min(leaders, key=lambda match: match.position, default=None)

    def unfinished(self) -> list[Match]:
        found = (match for phase in UNFINISHED_PHASES for match in self.matches_that_are(phase))
        return sorted(found, key=lambda match: match.position)
