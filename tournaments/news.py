"""Which of a tournament's events go into the feed, and which types of news are public."""

from typing import Literal, get_args

from ledger.feed import News
from tournaments.rules import events as e
from tournaments.rules.tournament import Tournament

PublicType = Literal[
    "duel.finished",
    "duel.cancelled",
    "match.opened",
    "match.finished",
    "match.reopened",
    "match.cancelled",
    "match.removed",
    "tournament.created",
    "tournament.started",
    "tournament.finished",
    "tournament.revised",
    "tournament.cancelled",
]
PUBLIC: tuple[PublicType, ...] = get_args(PublicType)
PLACE, CHECK_IN = "entry.place", "entry.check_in"  # only for telling the players concerned

_TYPES: dict[type[e.Event], PublicType] = {
    e.MatchDecided: "match.finished",
    e.MatchRuled: "match.finished",
    e.MatchReopened: "match.reopened",
    e.PlaceEmptied: "match.reopened",
    e.MatchAnnulled: "match.cancelled",
    e.MatchRemoved: "match.removed",
    e.TournamentCreated: "tournament.created",
    e.TournamentStarted: "tournament.started",
    e.TournamentFinished: "tournament.finished",
    e.StageReopened: "tournament.revised",
    e.StageReranked: "tournament.revised",
    e.TournamentCancelled: "tournament.cancelled",
}


def news_of(t: Tournament, event: e.Event) -> News | None:
    if isinstance(event, e.PlayerMovedUp):
        return News(PLACE, t.id, str(event.player), t.id)
    what = _type_of(t, event)
    return News(what, t.id, event.match if isinstance(event, e.MatchEvent) else "", t.id) if what else None


def _type_of(t: Tournament, event: e.Event) -> PublicType | None:
    match event:
        case e.DuelAssigned() if len(t.matches[event.match].duels) == 1:
            return "match.opened"
        case e.PlacesDecided() if t.status == "finished":
            return "tournament.revised"
    return _TYPES.get(type(event))
