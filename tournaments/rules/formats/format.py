"""All that the rest of the code may ask of a format. Nothing outside this folder names one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import indexes, keyed, lines, tiebreaks
from tournaments.rules.definition import StagePlan, Tiebreak
from tournaments.rules.match import Match
from tournaments.rules.state import Order, Stage, StageLine, Tournament


def gettext_noop(text: str) -> str:
    """Marks a text for the catalogs. The pages translate it, since the rules know no language."""
    return text


def whenever_ready(t: Tournament) -> list[Match]:
    return t.matches_that_are("ready")


def round_by_round(t: Tournament) -> list[Match]:
    ready, earliest = t.matches_that_are("ready", slice(1)), t.first_unfinished()
    if not ready or not earliest or ready[0].round > earliest.round:
        return []
    round = keyed.find(t.matches, indexes.MATCHES_BY_ROUND, earliest.round).values()
    waiting = [match for match in round if match.phase == "ready"]
    # A void can reopen an earlier round while its players are busy in a later one.
    called = [*t.matches_that_are("called"), *t.matches_that_are("playing")]
    if any(match.round < earliest.round for match in called):
        return []
    busy = {player for match in called for player in match.players}
    return [match for match in waiting if busy.isdisjoint(match.players)]


@dataclass(frozen=True, kw_only=True)
class FormatRules:
    """The defaults suit a table whose matches are all known at the start."""

    # Its shape

    options: tuple[str, ...]
    """The fields of a stage that it has, and some other format has not."""
    lacks: tuple[str, ...] = ()
    """Those of the common fields that it has no use for."""
    problems: Callable[[StagePlan, bool], Iterable[tuple[str, str]]] = lambda plan, is_first: ()
    """Any field that is wrong for it, and why."""
    is_arena: bool = False
    """Its matches are made as players ask for them. None is replayed or lost by leaving."""
    brackets: tuple[e.Bracket, ...] = ()
    """With any, it is a knockout: losers go out, no match is drawn, and a bye counts for nothing."""
    largest_group: int | None = None
    rounds: Callable[[StagePlan, int], int]
    """For this many players, the most matches that can follow one another."""

    # Its matches

    lay_out: Callable[[int, StagePlan, Sequence[PlayerId]], list[e.Event]]
    """The stage, and every match that can be known before it is played."""
    lay_out_first: Callable[[Tournament, Sequence[PlayerId]], list[e.Event]] | None = None
    """In its place for a first stage, if that depends on the entries."""
    place_in_calendar: Callable[[Match], int] = lambda match: match.round
    """In a league, the round of the calendar in which it is played."""
    is_final: Callable[[Stage, Match], bool] = lambda stage, match: False
    playable: Callable[[Tournament], Iterable[Match]] = round_by_round
    """Of the matches that have their players, those to call now."""
    wants_pairing: Callable[[Tournament], bool] = lambda t: False
    pair: Callable[[Tournament], Sequence[e.MatchMade]] = lambda t: ()
    """It may be slow, since the worker asks with no lock held. If it gives none, the stage closes."""
    if_as_good: Callable[[Tournament, Sequence[e.Pair], Sequence[e.MatchMade]], Sequence[e.MatchMade]] = (
        lambda t, pairs, best: ()
    )
    """The matches of other pairs than `pair` gave, if it might as well have given those."""
    follow_up: Callable[[Tournament], Sequence[e.MatchMade]] = lambda t: ()
    """Once every match is decided, any more that their results call for."""
    is_complete: Callable[[Tournament], bool] = lambda t: True
    """Once every match is decided, whether the stage is over."""
    takes_entries: Callable[[Tournament], bool] = lambda t: False
    """While it is under way as the first stage."""

    # Its standings

    with_tiebreaks: Callable[[Tournament, Mapping[PlayerId, StageLine]], Iterable[StageLine]] = (
        lambda t, changed: changed.values()
    )
    """Given the lines that a match has changed, those and any others whose tie-breaks change with them.

    The tournament still has the old lines.
    """
    level: Callable[[Tournament, StageLine], Order] = lambda t, line: ()
    """If players can share a rank, what decides it."""
    order: Callable[[StagePlan, StageLine], Order] = tiebreaks.order
    """What orders the table, or each level of it."""
    tiebreaks: tuple[Tiebreak, ...] = ()
    """Unless the organiser gives others. Average score and seed follow them in every format."""
    possible_tiebreaks: tuple[Tiebreak, ...] = get_args(Tiebreak)

    # In words

    name: str
    explain: Callable[[StagePlan], Iterable[str]]
    """How players meet. A sentence can use a field of the stage, as `%(groups)s`."""
    tiebreaks_explained: str = ""
    late_entries_explained: str = ""

    def table(self, t: Tournament, stage: Stage) -> list[e.Line]:
        """Best first."""
        return lines.table(t, stage)

    @property
    def is_knockout(self) -> bool:
        return bool(self.brackets)

    @property
    def is_one_tree(self) -> bool:
        """So that its last rounds are the semi-finals and the final."""
        return self.is_knockout and "losers" not in self.brackets
