"""What people decided in a tournament, and what the server only claims. The rules allow it, but no more."""

from collections.abc import Iterator, Sequence, Set
from datetime import datetime

from msgspec import Struct

from duels import wording
from duels.players.mentions import of as who
from duels.projections import DUELS
from duels.rules import events as duel_events
from duels.rules.events import Note, PlayerId
from duels.rules.span import Span
from ledger.chain import Record
from tournaments.rules import events as e
from tournaments.rules.ladder import CARRIED_OVER
from tournaments.rules.progress import DECIDED_WITHOUT_IT, HIT_BY_PAUSE

_BY_THE_RULES = (HIT_BY_PAUSE, DECIDED_WITHOUT_IT)
_IN_DUELS = {"start_window_extended", "game_extended", "credentials_issued", "time_given_back"}


class Decision(Struct, frozen=True):
    """`by` is None for the command line and the server. The texts name players as `[player 12]`."""

    stream: str
    version: int
    at: datetime
    what: str
    by: PlayerId | None
    reason: str


def in_tournament(history: Sequence[e.Event], times: Sequence[datetime]) -> Iterator[Decision]:
    created = history[0]
    assert isinstance(created, e.TournamentCreated)
    carried_over_at = None
    for version, (event, at) in enumerate(zip(history, times, strict=True), start=1):
        if isinstance(event, e.RosterCarriedOver):
            carried_over_at = at
        if at == carried_over_at and getattr(event, "note", None) == CARRIED_OVER:
            continue  # at any other time, someone has only borrowed the reason
        if what := _of_play(event) or _of_players(event) or _of_tournament(event):
            yield _decision(created.tournament, version, at, what, event)


def in_duel(records: Sequence[Record], struck: Set[str]) -> Iterator[Decision]:
    """The void of a duel that is `struck` is told by its tournament."""
    for stream, version, type, at, data, _ in records:
        if type in _IN_DUELS or (type == "duel_voided" and stream not in struck):
            event = DUELS.codec.decode(type, data)
            yield _decision(stream, version, datetime.fromisoformat(at), _of_duel(stream, event), event)


def _decision(stream: str, version: int, at: datetime, what: str, event: object) -> Decision:
    note = getattr(event, "note", None) or Note("", getattr(event, "by", None))
    return Decision(stream, version, at, what, note.by, note.reason)


def _of_play(event: e.Event) -> str | None:
    match event:
        case e.MatchRuled() if event.winner is None:
            return f"Match {event.match} was ruled a draw."
        case e.MatchRuled() if event.winner:
            return f"Match {event.match} was given to {who(event.winner)}."
        case e.VoidOrdered() if event.note in _BY_THE_RULES:  # so that a void cannot hide behind its reason
            return f"These duels were voided: {', '.join(event.duels)}."
        case e.DuelStruck() if event.note not in _BY_THE_RULES:
            return f"Duel {event.duel} of match {event.match} was voided."
        case e.OutageDeclared():
            return f"An outage was declared {_span(event.outage)}."
    return None


def _of_players(event: e.Event) -> str | None:
    match event:
        case e.PlayerSeeded():
            return f"{who(event.player)} was {f'given seed {event.seed}' if event.seed else 'unseeded'}."
        case e.PlayerGrouped():
            return f"{who(event.player)} was put in group {event.group}."
        case e.PlayerWithdrew() if event.note.by != event.player:
            return f"{who(event.player)} was withdrawn."
        case e.PlayerDisqualified():
            return f"{who(event.player)} was disqualified."
        case e.PlayerPutBack():
            return f"{who(event.player)} was reinstated."
    return None


def _of_tournament(event: e.Event) -> str | None:
    match event:
        case e.TournamentEdited():
            return "Its definition was changed."
        case e.TournamentPaused():
            return "It was paused."
        case e.TournamentResumed():
            return "It was resumed."
        case e.TournamentCancelled():
            return "It was cancelled."
        case e.StartPostponed() | e.CheckInExtended():
            return f"Its start was moved to {wording.when(event.starts_at)}."
        case e.ArenaExtended():
            return f"The arena was extended, since the site was down {_span(event.gap)}."
    return None


def _of_duel(duel: str, event: duel_events.Event) -> str:
    match event:
        case duel_events.StartWindowExtended():
            return f"The start window of duel {duel} was extended by {event.seconds:,} seconds."
        case duel_events.GameExtended():
            return f"The game of {who(event.player)} in duel {duel} got {event.seconds:,} more seconds."
        case duel_events.DuelVoided():
            return f"Duel {duel} was voided."
        case duel_events.CredentialsIssued():
            return f"{who(event.player)} got a password link or a token during duel {duel}."
    assert isinstance(event, duel_events.TimeGivenBack)
    return f"Duel {duel} got time back, since the site was down {_span(event.gap)}."


def _span(span: Span) -> str:
    return f"from {wording.when(span.since)} to {wording.when(span.until)}"
