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
    decided_by: e.DecidedBy | None = None
    position: int = 0  # among all the tournament's matches
    leads_to: tuple[str, ...] = ()  # the matches that it feeds

    @property
    def phase(self) -> Phase:
        if self.decided_by:
            return "decided"
        if self.opens_at:
            return "playing" if self.open_duel else "called"
        return "unfilled" if self.unfilled else "ready"

    @property
    def due(self) -> float:
        """When its next duel is to open, as a number to sort by."""
        return self.opens_at.timestamp() if self.opens_at and not self.open_duel else 0

    @property
    def section(self) -> str:
        """Its bracket or its group, if it has either."""
        return self.bracket or str(self.group or "")

    @property
    def status(self) -> MatchStatus:
        if self.decided_by:
            return "finished"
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
        """Those who did not start a duel, unless a ruling has overridden that."""
        if self.decided_by == "ruling":
            return []
        return [
            p for place, p in enumerate(self.seated) if any(r.scores[place] is None for r in self.results)
        ]

    @property
    def counting_duels(self) -> list[str]:
        return [result.duel for result in self.results] + ([self.open_duel] if self.open_duel else [])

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
            return replace(match, duels=(*match.duels, event.duel), open_duel=event.duel)
        case e.DuelRecorded():
            return replace(match, results=(*match.results, Scored(event.duel, event.scores)), open_duel=None)
        case e.MatchDecided():
            return replace(match, winner=event.winner, decided_by=event.decided_by, opens_at=None)
        case e.PlaceFilled():
            unfilled = tuple(place for place in match.unfilled if place != event.place)
            return replace(match, players=_put(match, event.place, event.player), unfilled=unfilled)
        case e.DuelStruck() | e.DuelReleased():
            results = tuple(result for result in match.results if result.duel != event.duel)
            open_duel = None if match.open_duel == event.duel else match.open_duel
            return replace(match, results=results, open_duel=open_duel)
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


def _put(match: Match, place: int, player: PlayerId | None) -> e.Pair:
    return (match.players[0], player) if place else (player, match.players[1])


def verdict(match: Match, plan: StagePlan) -> tuple[PlayerId | None, e.DecidedBy] | None:
    """What the duels so far decide, or None if it takes another. With "seed", the caller names the winner."""
    if no_shows := match.no_shows:
        present = [player for player in match.seated if player not in no_shows]
        return (present[0] if present else None), "forfeit"
    gaps = [(result.scores[0] or 0) - (result.scores[1] or 0) for result in match.results]
    regular, extra = gaps[: plan.duels], gaps[plan.duels :]
    to_play = plan.duels - len(regular)
    lead = sum((gap > 0) - (gap < 0) for gap in regular) if plan.scoring == "wins" else 0
    if to_play and abs(lead) <= to_play:
        return None
    if decider := lead or sum(regular) or next((gap for gap in extra if gap), 0):
        return match.players[decider < 0], "play"
    if not plan.is_knockout:
        return None, "play"
    return (None, "seed") if len(extra) >= MAX_EXTRA_DUELS else None
