"""A tournament's events in sentences: for saying what a decision will change, and what was decided."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from duels.admin.decisions import rehearsal
from duels.players import accounts
from ledger import store
from ledger.models import Event
from tournaments import selectors
from tournaments.projections import TOURNAMENTS
from tournaments.rules import events as e
from tournaments.rules.tournament import Tournament

MAX_SENTENCES = 30
_DECISIONS = {
    "tournament_edited": "The definition is edited.",
    "tournament_paused": "The tournament is paused.",
    "tournament_resumed": "The tournament is resumed.",
    "tournament_cancelled": "The tournament is cancelled.",
    "outage_declared": "An outage is declared.",
    **dict.fromkeys(["player_withdrew", "player_disqualified", "match_ruled", "duel_struck"], ""),
}


class Decided(NamedTuple):
    at: datetime
    what: str
    by: str | None
    reason: str


def rehearse(tournament_id: str, decision: Callable[[], object]) -> list[str]:
    with rehearsal():
        before = store.lock(TOURNAMENTS, tournament_id)
        decision()
        records = store.read_records(tournament_id, after=before.version)
        after = selectors.state(tournament_id)
    narrator = _Narrator(before.state, after)
    events = [TOURNAMENTS.codec.decode(record.type, record.data) for record in records]
    said = list(dict.fromkeys(filter(None, map(narrator.sentence, events))))
    more = [f"And {len(said) - MAX_SENTENCES:,} more changes."] if len(said) > MAX_SENTENCES else []
    return said[:MAX_SENTENCES] + more


def decided(t: Tournament) -> list[Decided]:
    """The latest first."""
    rows = Event.objects.filter(stream_id=t.id, type__in=_DECISIONS).order_by("-version")[:MAX_SENTENCES]
    events = [(row, TOURNAMENTS.codec.decode(row.type, row.data)) for row in rows]
    narrator, operators = _Narrator(t), accounts.usernames(event.note.by for _, event in events)
    return [
        Decided(
            datetime.fromisoformat(row.at),
            _DECISIONS[row.type] or narrator.sentence(event) or "",
            operators.get(event.note.by),
            event.note.reason,
        )
        for row, event in events
    ]


class _Narrator:
    def __init__(self, *states: Tournament) -> None:
        self._matches = {key: match for t in states for key, match in t.matches.items()}
        self._names: Mapping[int, str] = accounts.usernames(player for t in states for player in t.entries)

    def who(self, players: Iterable[int | None]) -> str:
        return " v ".join("nobody" if player is None else self._names[player] for player in players)

    def where(self, key: str) -> str:
        return f"({self._matches[key].title})" if key in self._matches else "(since undone)"

    def sentence(self, event: e.Event) -> str | None:
        return self._of_match(event) if isinstance(event, e.MatchEvent) else self._of_tournament(event)

    def _of_match(self, event: e.MatchEvent) -> str | None:
        where = self.where(event.match)
        match event:
            case e.MatchRuled() if event.winner is None:
                return f"The match {where} is ruled a draw."
            case e.MatchRuled():
                return f"{self.who([event.winner])} wins by ruling {where}."
            case e.MatchDecided() if event.decided_by == "forfeit":
                return f"{self.who([event.winner])} wins by forfeit {where}."
            case e.DuelStruck():
                return f"Duel {event.duel} {where} is voided."
            case e.DuelReleased():
                return f"Duel {event.duel} {where} is under way, and runs on for the ratings alone."
            case e.MatchReopened():
                return f"The match {where} is open again, and gets a fresh duel if it needs one."
            case e.PlaceFilled() if event.player is not None:
                return f"{self.who([event.player])} goes on to the next match {where}."
        return None

    def _of_tournament(self, event: e.Event) -> str | None:
        match event:
            case e.PlayerEntered():
                return f"{self.who([event.player])} is entered."
            case e.PlayerCheckedIn():
                return f"{self.who([event.player])} is checked in."
            case e.PlayerSeeded():
                return f"{self.who([event.player])} is {f'seed {event.seed}' if event.seed else 'unseeded'}."
            case e.PlayerDropped():
                return f"{self.who([event.player])} has not checked in, and is dropped."
            case e.PlayerWithdrew():
                return f"{self.who([event.player])} is withdrawn."
            case e.PlayerDisqualified():
                return f"{self.who([event.player])} is disqualified."
            case e.PlayerReinstated():
                return f"{self.who([event.player])} is back in the tournament."
            case e.StageReopened():
                return f"Stage {event.stage} is reopened, and whatever came after it is undone."
            case e.StageOpened():
                return f"Stage {event.stage} opens, with {len(event.seeds):,} players."
            case e.TournamentFinished():
                return f"The tournament ends, with {self.who([event.champion])} as champion."
        return None
