"""A match: two places, and the duels that decide between them."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules.definition import StagePlan

MAX_EXTRA_DUELS = 3
MatchStatus = Literal["waiting", "playing", "finished", "cancelled"]
Decision = Literal[e.DecidedBy, "void"]  # "void" is an arena's match whose duel was voided
# What a match waits for: its players, its turn, a duel, that duel's result, or nothing.
Phase = Literal["unfilled", "ready", "called", "playing", "decided"]
UNFINISHED_PHASES: tuple[Phase, ...] = ("unfilled", "ready", "called", "playing")


class Scored(Struct, frozen=True, array_like=True):
    duel: str
    scores: tuple[int | None, int | None]


class Match(Struct, frozen=True, omit_defaults=True, gc=False):
    key: str
    stage: int
    round: int
    players: e.Pair = (None, None)
    feeds: tuple[e.Feed | None, e.Feed | None] = (None, None)
    group: int | None = None
    bracket: e.Bracket | None = None
    depth: int = 0
    unfilled: tuple[int, ...] = ()  # places that wait for their feeder
    opens_at: datetime | None = None  # set once the match is called: its players are then taken
    duels: tuple[str, ...] = ()  # all it has had, voided ones too
    open_duel: str | None = None
    results: tuple[Scored, ...] = ()
    winner: PlayerId | None = None
    decided_by: Decision | None = None
    position: int = 0  # among all the tournament's matches
    leads_to: tuple[str, ...] = ()  # the matches that it feeds
    # In a league: see `MatchScheduled`.
    closes_at: datetime | None = None
    together: int = 1
    missed_score: int | None = None
    also_open: tuple[str, ...] = ()  # besides `open_duel`

    @property
    def open_duels(self) -> tuple[str, ...]:
        return (self.open_duel, *self.also_open) if self.open_duel else ()

    @property
    def duels_wanted(self) -> int:
        """How many to open, once it is called."""
        return max(0 if self.open_duel else 1, self.together - len(self.results) - len(self.open_duels))

    @property
    def phase(self) -> Phase:
        if self.decided_by:
            return "decided"
        if self.opens_at:
            return "called" if self.duels_wanted else "playing"
        return "unfilled" if self.unfilled else "ready"

    @property
    def due(self) -> float:
        """When its next duel is to open, as a number to sort by."""
        return self.opens_at.timestamp() if self.opens_at and self.duels_wanted else 0

    @property
    def section(self) -> str:
        """Its bracket or its group, if it has either."""
        return self.bracket or str(self.group or "")

    @property
    def status(self) -> MatchStatus:
        if self.decided_by:
            return "cancelled" if self.decided_by == "void" else "finished"
        return "playing" if self.opens_at and self.duels else "waiting"

    @property
    def seated(self) -> list[PlayerId]:
        return [player for player in self.players if player is not None]

    @property
    def loser(self) -> PlayerId | None:
        """None without a winner: two no-shows are both out."""
        return None if self.winner is None else self.opponent_of(self.winner)

    @property
    def is_draw(self) -> bool:
        return self.winner is None and self.decided_by in ("play", "ruling")

    @property
    def no_shows(self) -> list[PlayerId]:
        """Those who did not start a duel or, in a league, any. A ruling overrides that."""
        if self.decided_by == "ruling" or len(self.results) < self.together:
            return []
        return [p for place, p in enumerate(self.seated) if len(self.scores_at(place)) < len(self.results)]

    def scores_at(self, place: int) -> list[int]:
        """In a league a missed duel has a score too, for someone who played another."""
        scores = [result.scores[place] for result in self.results]
        if_missed = self.missed_score if any(score is not None for score in scores) else None
        return [score for score in (if_missed if s is None else s for s in scores) if score is not None]

    @property
    def counting_duels(self) -> list[str]:
        return [result.duel for result in self.results] + list(self.open_duels)

    @property
    def title(self) -> str:
        """
        >>> Match("k", stage=2, round=1, bracket="third_place").title
        'stage 2, third place, round 1'
        """
        part = self.bracket.replace("_", " ") if self.bracket else self.group and f"group {self.group}"
        return ", ".join(filter(None, [f"stage {self.stage}", part or None, f"round {self.round}"]))

    def opponent_of(self, player: PlayerId) -> PlayerId | None:
        return self.players[self.players[0] == player]


def made(event: e.MatchMade, position: int = 0) -> Match:
    unfilled = tuple(place for place, feed in enumerate(event.feeds) if feed)
    where = (event.stage, event.round, event.players, event.feeds, event.group, event.bracket, event.depth)
    return Match(event.match, *where, unfilled, position=position)


def evolve(match: Match, event: e.MatchEvent) -> Match:
    match event:
        case e.MatchCalled():
            return replace(match, opens_at=event.opens_at)
        case e.DuelAssigned():
            first, *others = (*match.open_duels, event.duel)
            return replace(match, duels=(*match.duels, event.duel), open_duel=first, also_open=tuple(others))
        case e.DuelRecorded():
            results = (*match.results, Scored(event.duel, event.scores))
            order = {duel: number for number, duel in enumerate(match.duels)}  # the audit names any other
            in_order = sorted(results, key=lambda result: order.get(result.duel, len(order)))
            return replace(_without_open(match, event.duel), results=tuple(in_order))
        case e.MatchScheduled():
            return replace(
                match, closes_at=event.closes_at, together=event.duels, missed_score=event.missed_score
            )
        case e.MatchAnnulled():
            return replace(match, winner=None, decided_by="void", opens_at=None)
        case e.MatchDecided():
            return replace(match, winner=event.winner, decided_by=event.decided_by, opens_at=None)
        case e.PlaceFilled():
            unfilled = tuple(place for place in match.unfilled if place != event.place)
            return replace(match, players=_put(match, event.place, event.player), unfilled=unfilled)
        case e.DuelStruck() | e.DuelReleased():
            results = tuple(result for result in match.results if result.duel != event.duel)
            return replace(_without_open(match, event.duel), results=results)
        case e.MatchRuled():
            return replace(match, winner=event.winner, decided_by="ruling", opens_at=None)
        case e.MatchReopened():
            return replace(match, winner=None, decided_by=None)
        case e.PlaceEmptied():
            players, unfilled = _put(match, event.place, None), tuple(sorted({*match.unfilled, event.place}))
            where = (match.feeds, match.group, match.bracket, match.depth)
            afresh = Match(match.key, match.stage, match.round, players, *where, unfilled)
            return replace(afresh, position=match.position, leads_to=match.leads_to)
    raise TypeError(f"{event!r} cannot happen to a match.")


def _without_open(match: Match, duel: str) -> Match:
    left = tuple(other for other in match.open_duels if other != duel)
    return replace(match, open_duel=left[0] if left else None, also_open=left[1:])


def _put(match: Match, place: int, player: PlayerId | None) -> e.Pair:
    return (match.players[0], player) if place else (player, match.players[1])


def verdict(
    match: Match, plan: StagePlan, *, has_closed: bool = False
) -> tuple[PlayerId | None, e.DecidedBy] | None:
    """What the duels so far decide, or None if it takes another. With "seed", the caller names the winner.

    Once a league's round `has_closed`, there is no time for an extra duel.
    """
    if no_shows := match.no_shows:
        present = [player for player in match.seated if player not in no_shows]
        return (present[0] if present else None), "forfeit"
    own, others = match.scores_at(0), match.scores_at(1)
    if not own or not others:  # in a league, whether that is a forfeit depends on the duels to come
        return None
    wins = [_who_won(result) for result in match.results]
    regular, extra = wins[: plan.duels], wins[plan.duels :]
    to_play = plan.duels - len(regular)
    lead = sum(regular) if plan.scoring == "wins" else 0
    if to_play and abs(lead) <= to_play:
        return None
    gap = sum(own[: plan.duels]) - sum(others[: plan.duels])
    if decider := lead or gap or next(filter(None, extra), 0):
        return match.players[decider < 0], "play"
    if not plan.is_knockout:
        return None, "play"
    return (None, "seed") if has_closed or len(extra) >= MAX_EXTRA_DUELS else None


def _who_won(result: Scored) -> int:
    """1 for the first place, -1 for the second, 0 for neither. Any score beats a missed duel."""
    own, other = ((score is not None, score or 0) for score in result.scores)
    return (own > other) - (own < other)
