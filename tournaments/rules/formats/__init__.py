"""A file for each format, all of the same shape."""

from collections.abc import Sequence
from typing import Protocol

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.definition import Format, StagePlan
from tournaments.rules.formats import double_elimination, round_robin, single_elimination, swiss
from tournaments.rules.tournament import Stage, Tournament


class FormatRules(Protocol):
    def rounds(self, plan: StagePlan, players: int) -> int:
        """The most matches that can follow one another."""

    def lay_out(self, stage: int, plan: StagePlan, seeds: Sequence[PlayerId]) -> list[e.Event]:
        """The stage, and every match that can be known before it is played."""

    def table(self, t: Tournament, stage: Stage) -> list[e.Line]:
        """Best first."""


FORMATS: dict[Format, FormatRules] = {
    "single_elimination": single_elimination,
    "double_elimination": double_elimination,
    "round_robin": round_robin,
    "swiss": swiss,
}
