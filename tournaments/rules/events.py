"""Everything that can happen in a tournament. A class's name is its type in the ledger: never rename one."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from duels.rules.events import Note, PlayerId
from duels.rules.settings import Rules
from duels.rules.span import Span
from tournaments.rules.definition import Definition
from tournaments.rules.later_options import first_fields, later_fields

Bracket = Literal["winners", "losers", "final", "third_place"]
DecidedBy = Literal["play", "seed", "bye", "forfeit", "ruling"]
Pair = tuple[PlayerId | None, PlayerId | None]


class Feed(Struct, frozen=True):
    """Where one place of a knockout match gets its player from."""

    takes: Literal["winner", "loser"]
    match: str


class Line(Struct, frozen=True):
    """A player's line in a stage's table. The ledger has no floats, so points are in halves or quarters."""

    player: PlayerId
    seed: int
    group: int | None = None
    rank: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    score_sum: int = 0
    scores: int = 0
    head_to_head_halves: int = 0
    buchholz_halves: int = 0
    sonneborn_berger_quarters: int = 0

    @property
    def halves(self) -> int:
        return 2 * self.wins + self.draws

    @property
    def average_score(self) -> float | None:
        return self.score_sum / self.scores if self.scores else None

    @property
    def last_tiebreaks(self) -> tuple[int, float, int]:
        """Average score, with no score last, then seed. Lower sorts first."""
        return int(not self.scores), -(self.average_score or 0), self.seed


class Event(Struct, frozen=True):
    pass


# The tournament


class TournamentCreated(Event, frozen=True):
    tournament: str
    created_at: datetime
    definition: Definition
    schedule: str | None
    by: PlayerId | None

    def as_stored(self) -> dict[str, Any]:
        return asdict(self) | {"definition": first_fields(self.definition)}


class TournamentEdited(Event, frozen=True):
    definition: Definition
    note: Note

    def as_stored(self) -> dict[str, Any]:
        return asdict(self) | {"definition": first_fields(self.definition)}


class OptionsSet(Event, frozen=True):
    """Follows either of those two, with the fields of the definition that they have no place for."""

    options: dict[str, Any]
    stages: tuple[dict[str, Any], ...]


def options_set(definition: Definition) -> list[Event]:
    """None, if all are at their defaults."""
    own, of_stages = later_fields(definition), tuple(map(later_fields, definition.stages))
    return [OptionsSet(own, of_stages)] if own or any(of_stages) else []


class AlgorithmsChosen(Event, frozen=True):
    """The version of each algorithm that decides it. A tournament made by release 0.1.0 has none."""

    versions: dict[str, int]


class DrawCommitted(Event, frozen=True):
    """The SHA-256 of the seed for a random draw."""

    commitment: str


class DrawRevealed(Event, frozen=True):
    seed: str


class FieldRatingsRead(Event, frozen=True):
    """For seeding: each player, and how far above the starting rating they are, in thousandths."""

    ratings: tuple[tuple[PlayerId, int], ...]


class SiteRulesRead(Event, frozen=True):
    """The site's settings for a game, when they have changed. A missed league duel scores by them."""

    rules: Rules


class SeasonLinked(Event, frozen=True):
    """Its schedule carries players over: into it from the run that it `follows`, and out of it in turn."""

    follows: str | None
    promote: int


class RosterCarriedOver(Event, frozen=True):
    """What the last run handed on: its divisions, best first, and its waiting list."""

    source: str | None
    divisions: tuple[tuple[PlayerId, ...], ...] = ()
    waiting: tuple[PlayerId, ...] = ()


class StartPostponed(Event, frozen=True):
    """The start fell in an outage."""

    starts_at: datetime


class CheckInExtended(Event, frozen=True):
    """Nobody could check in during the gap."""

    gap: Span
    starts_at: datetime


class TournamentStarted(Event, frozen=True):
    started_at: datetime
    by: PlayerId | None


class TournamentPaused(Event, frozen=True):
    paused_at: datetime
    note: Note


class TournamentResumed(Event, frozen=True):
    resumed_at: datetime
    note: Note


class TournamentFinished(Event, frozen=True):
    champion: PlayerId | None


class PlacesDecided(Event, frozen=True):
    """At the end if the tables do not say it all, and whenever a later decision changes any of this."""

    champion: PlayerId | None
    ranked_last: tuple[PlayerId, ...]
    best_place: int  # that anyone has


class TournamentCancelled(Event, frozen=True):
    note: Note


class OutageDeclared(Event, frozen=True):
    outage: Span
    note: Note


class VoidOrdered(Event, frozen=True):
    """The duels that an operator voided. Any others that are struck with them depended on these."""

    duels: tuple[str, ...]
    note: Note


class DuelReported(Event, frozen=True):
    """The event of the duel's own ledger at which its result was read. Its hash stands for all before it."""

    duel: str
    version: int
    hash: str


# Entries


class PlayerEntered(Event, frozen=True):
    player: PlayerId
    by: PlayerId | None


class PlayerWaitlisted(Event, frozen=True):
    player: PlayerId
    by: PlayerId | None


class PlayerMovedUp(Event, frozen=True):
    """From the waiting list."""

    player: PlayerId


class PlayerGrouped(Event, frozen=True):
    player: PlayerId
    group: int
    note: Note


class PlayerSeeded(Event, frozen=True):
    player: PlayerId
    seed: int | None
    note: Note


class PlayerCheckedIn(Event, frozen=True):
    player: PlayerId
    by: PlayerId | None


class PlayerDropped(Event, frozen=True):
    """For missing check-in."""

    player: PlayerId


class PlayerWithdrew(Event, frozen=True):
    player: PlayerId
    note: Note


class PlayerDisqualified(Event, frozen=True):
    player: PlayerId
    note: Note


class PlayerFoundAbsent(Event, frozen=True):
    """Withdrawn for two no-shows in a row."""

    player: PlayerId


class PlayerReinstated(Event, frozen=True):
    """One of those no-shows no longer stands."""

    player: PlayerId


class PlayerPutBack(Event, frozen=True):
    """An operator has reinstated them, whatever had put them out."""

    player: PlayerId
    note: Note


# Stages


class StageOpened(Event, frozen=True):
    stage: int
    seeds: tuple[PlayerId, ...]
    groups: tuple[tuple[PlayerId, ...], ...]
    rounds: int


class StageTimed(Event, frozen=True):
    """A league's rounds, or an arena's length, count from here."""

    stage: int
    starts_at: datetime


class ArenaExtended(Event, frozen=True):
    """Its end fell in the gap."""

    gap: Span
    ends_at: datetime


class ArenaEnded(Event, frozen=True):
    """No new first game opens."""


class ArenaCleared(Event, frozen=True):
    """No first game is left to answer, so it gets no more matches."""


class StageClosed(Event, frozen=True):
    stage: int
    table: tuple[Line, ...]


class StageReranked(Event, frozen=True):
    """A decision has changed the table of a stage that stays closed."""

    stage: int
    table: tuple[Line, ...]


class StageReseeded(Event, frozen=True):
    """Others have qualified for this knockout, or in another order. Its field keeps its size."""

    stage: int
    seeds: tuple[PlayerId, ...]


class StageReopened(Event, frozen=True):
    """Every later stage is undone with it, and so is the tournament's end."""

    stage: int


# Matches


class MatchEvent(Event, frozen=True):
    match: str


class MatchMade(MatchEvent, frozen=True):
    """`depth` says how far into a knockout the match's players have come, which ranks those who go out."""

    stage: int
    round: int
    players: Pair = (None, None)
    feeds: tuple[Feed | None, Feed | None] = (None, None)
    group: int | None = None
    bracket: Bracket | None = None
    depth: int = 0


class PlaceFilled(MatchEvent, frozen=True):
    place: int
    player: PlayerId | None


class PlaceEmptied(MatchEvent, frozen=True):
    """The result that filled it has changed, so the match starts afresh."""

    place: int


class MatchCalled(MatchEvent, frozen=True):
    opens_at: datetime


class MatchScheduled(MatchEvent, frozen=True):
    """In a league, this many duels are open together. One that a player misses counts as `missed_score`."""

    closes_at: datetime
    duels: int
    missed_score: int


class DuelAssigned(MatchEvent, frozen=True):
    duel: str


class DuelRecorded(MatchEvent, frozen=True):
    """`scores` are in the order of the match's players. A no-show has none."""

    duel: str
    scores: tuple[int | None, int | None]


class DuelStruck(MatchEvent, frozen=True):
    """The duel is voided, and counts for nothing."""

    duel: str
    note: Note


class DuelReleased(MatchEvent, frozen=True):
    """Its match was decided otherwise. It runs its course, for the ratings alone."""

    duel: str


class MatchDecided(MatchEvent, frozen=True):
    winner: PlayerId | None
    decided_by: DecidedBy


class MatchRuled(MatchEvent, frozen=True):
    winner: PlayerId | None
    note: Note


class MatchAnnulled(MatchEvent, frozen=True):
    """Its duel was voided, and an arena replays none."""


class MatchReopened(MatchEvent, frozen=True):
    pass


class MatchRemoved(MatchEvent, frozen=True):
    pass
