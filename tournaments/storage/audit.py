"""Checking the results that a tournament recorded against its duels' own ledgers."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from duels.projections import DUELS
from duels.rules import events as duel_events
from ledger.kinds import Finding
from ledger.models import Event
from tournaments.rules import check_in, events
from tournaments.rules import match as match_rules
from tournaments.rules.match import Match

DUELS_PER_QUERY = 500


def audit(history: Sequence[events.Event], times: Sequence[datetime]) -> Finding | None:
    return check_in.audit(history, times) or _audit_results(history)


def _audit_results(history: Sequence[events.Event]) -> Finding | None:
    """The first recorded result that is not the one in the duel's own ledger."""
    created = history[0]
    assert isinstance(created, events.TournamentCreated)
    matches, recorded = {}, []
    for version, event in enumerate(history, start=1):
        if isinstance(event, events.MatchMade):
            matches[event.match] = match_rules.made(event)
        elif isinstance(event, events.MatchEvent) and not isinstance(event, events.MatchRemoved):
            if isinstance(event, events.DuelRecorded):
                recorded.append((version, event, matches[event.match]))
            matches[event.match] = match_rules.evolve(matches[event.match], event)
    for start in range(0, len(recorded), DUELS_PER_QUERY):
        batch = recorded[start : start + DUELS_PER_QUERY]
        outlines = _outlines([event.duel for _, event, _ in batch])
        for version, event, match in batch:
            if problem := _misrecorded(created.tournament, match, event, outlines[event.duel]):
                return version, problem
    return None


def _outlines(duels: Sequence[str]) -> dict[str, list[duel_events.Event]]:
    """The events that give each duel's result. Not its head, which may be what is wrong."""
    types = ("duel_opened", "player_joined", "game_ended", "duel_finished")
    rows = Event.objects.filter(stream_id__in=duels, type__in=types).order_by("stream_id", "version")
    found = defaultdict(list)
    for duel, type, data in rows.values_list("stream_id", "type", "data"):
        with suppress(ValueError):  # which the duel's own check reports
            found[duel].append(DUELS.codec.decode(type, data))
    return found


def _misrecorded(
    tournament: str, match: Match, record: events.DuelRecorded, outline: Sequence[duel_events.Event]
) -> str | None:
    # First, so that no score of a duel that is still hidden is ever quoted.
    if not outline or not isinstance(outline[-1], duel_events.DuelFinished):
        return f"Duel {record.duel!r} is recorded, but its own ledger has no result."
    opened = outline[0]
    joined = tuple(event.player for event in outline if isinstance(event, duel_events.PlayerJoined))
    seated = (
        (opened.tournament, opened.players + joined) if isinstance(opened, duel_events.DuelOpened) else None
    )
    if record.duel not in match.open_duels or seated != (tournament, match.players):
        return f"Duel {record.duel!r} is recorded for a match that it was not played for."
    ended = {event.player: event.score for event in outline if isinstance(event, duel_events.GameEnded)}
    scores = tuple(ended.get(player) for player in match.seated)
    if scores != record.scores:
        return f"Duel {record.duel!r} is recorded as {record.scores}, but its own ledger gives {scores}."
    return None
