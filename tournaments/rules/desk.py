"""Where a command is decided: a draft on a copy of the tournament, with the facts that rules cannot see."""

from collections.abc import Set
from datetime import datetime

from duels.rules.draft import Draft
from duels.rules.events import Note, PlayerId
from duels.rules.refusals import Refusal
from tournaments.rules import events as e
from tournaments.rules.match import Match
from tournaments.rules.tournament import Status, Tournament, evolve


class Desk(Draft[Tournament, e.Event]):
    def __init__(
        self,
        tournament: Tournament,
        now: datetime,
        started_duels: Set[str],
        banned: Set[PlayerId] = frozenset(),
        *,
        in_place: bool = False,
    ) -> None:
        super().__init__(tournament if in_place else tournament.copy(), evolve)
        self.now = now
        self.started_duels = started_duels
        self.banned = banned

    def require(self, *statuses: Status, to: str) -> None:
        if self.state.status not in statuses:
            allowed = " or ".join(statuses)
            raise Refusal(
                "wrong_status", f"This tournament is {self.state.status}. To {to}, it must be {allowed}."
            )

    def let_go_of_open_duel(self, match: Match, note: Note) -> None:
        """For a match that is decided otherwise: each duel is voided unless someone has started it."""
        for duel in match.open_duels:
            is_started = duel in self.started_duels
            self.emit(e.DuelReleased(match.key, duel) if is_started else e.DuelStruck(match.key, duel, note))
