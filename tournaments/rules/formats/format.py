"""All that the rest of the code may ask of a format. Nothing outside this folder names one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.definition import StagePlan
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage, Tournament


def gettext_noop(text: str) -> str:
    """Marks a text for the catalogs. The pages translate it, since the rules know no language."""
    return text


def round_by_round(unfinished: Sequence[Match]) -> list[Match]:
    # A void can reopen an earlier round while its players are busy in a later one.
    round = min(match.round for match in unfinished)
    busy = {player for match in unfinished if match.opens_at for player in match.players}
    return [match for match in unfinished if match.round == round and busy.isdisjoint(match.players)]


@dataclass(frozen=True, kw_only=True)
class FormatRules:
    """The defaults suit a table whose matches are all known at the start."""

    # Its shape

    options: tuple[str, ...]
    """The fields of a stage that only this format has."""
    brackets: tuple[e.Bracket, ...] = ()
    """With any, it is a knockout: losers go out, no match is drawn, and a bye counts for nothing."""
    largest_group: int | None = None
    rounds: Callable[[StagePlan, int], int]
    """For this many players, the most matches that can follow one another."""

    # Its matches

    lay_out: Callable[[int, StagePlan, Sequence[PlayerId]], list[e.Event]]
    """The stage, and every match that can be known before it is played."""
    playable: Callable[[Sequence[Match]], Iterable[Match]] = round_by_round
    """Of the unfinished matches, those that may be called once they have their players."""
    wants_pairing: Callable[[Tournament], bool] = lambda t: False
    pair: Callable[[Tournament], Sequence[e.MatchMade]] = lambda t: ()
    """It may be slow, since the worker asks with no lock held. If it gives none, the stage closes."""
    follow_up: Callable[[Tournament], Sequence[e.MatchMade]] = lambda t: ()
    """Once every match is decided, any more that their results call for."""
    is_complete: Callable[[Tournament], bool] = lambda t: True
    """Once every match is decided, whether the stage is over."""
    takes_entries: Callable[[Tournament], bool] = lambda t: False
    """While it is under way as the first stage."""

    # Its standings

    table: Callable[[Tournament, Stage], list[e.Line]]
    """Best first."""
    tiebreaks: Callable[[e.Line], dict[str, float]] = lambda line: {}
    """Its own, in the order they apply. Average score and seed follow them in every format."""

    # In words

    name: str
    explain: Callable[[StagePlan], Iterable[str]]
    """How players meet. A sentence can use a field of the stage, as `%(groups)s`."""
    tiebreaks_explained: str = ""
    late_entries_explained: str = ""

    @property
    def is_knockout(self) -> bool:
        return bool(self.brackets)

    @property
    def is_one_tree(self) -> bool:
        """So that its last rounds are the semi-finals and the final."""
        return self.is_knockout and "losers" not in self.brackets
