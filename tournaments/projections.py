"""The tournament as a kind of stream, and the rows that follow from its state."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from duels.projections import DUELS
from duels.rules import events as duel_events
from ledger.chain import canonical
from ledger.codec import Codec
from ledger.kinds import Finding, Kind
from ledger.models import Event
from ledger.projections import Projection, Row
from tournaments import models
from tournaments.rules import events, progress, season, standings
from tournaments.rules.match import Match
from tournaments.rules.tournament import Tournament, evolve

DUELS_PER_QUERY = 500


def _tournament_rows(t: Tournament) -> Iterator[Row]:
    yield {
        "id": t.id,
        "name": t.definition.name,
        "status": t.status,
        "created_at": t.created_at,
        "starts_at": t.started_at or t.definition.starts_at,
        "check_in_opens_at": t.definition.check_in_opens_at,
        "schedule": t.schedule,
        "players": len(t.field),
        "champion_id": t.champion,
        "due_at": progress.due_at(t),
        "definition": canonical(t.definition),
        "cancelled_because": t.cancellation.reason if t.cancellation else None,
    }


def _entry_rows(t: Tournament) -> list[Row]:
    return [
        {
            "tournament_id": t.id,
            "player_id": player,
            "absent": entry.status == "absent",
            "checked_in": entry.checked_in,
        }
        for player, entry in t.entries.items()
        if entry.status in ("entered", "absent")
    ]


def _place_rows(t: Tournament) -> list[Row]:
    if t.status != "finished":
        return []
    points = {line.player: line.points for line in season.table([t])}
    return [
        {
            "tournament_id": t.id,
            "player_id": line.player,
            "started_at": t.started_at,
            "rank": line.rank,
            "season_points": points.get(line.player, 0),
        }
        for _, line in standings.overall(t)
    ]


def _open_duel_rows(t: Tournament) -> list[Row]:
    return [{"duel_id": m.open_duel, "tournament_id": t.id} for m in t.matches.values() if m.open_duel]


def _audit(history: Sequence[events.Event], times: Sequence[datetime]) -> Finding | None:
    """The first recorded result that is not the one in the duel's own ledger."""
    t, recorded = evolve(None, history[0]), []
    for version, event in enumerate(history[1:], start=2):
        if isinstance(event, events.DuelRecorded):
            recorded.append((version, event, t.matches[event.match]))
        t = evolve(t, event)
    for start in range(0, len(recorded), DUELS_PER_QUERY):
        batch = recorded[start : start + DUELS_PER_QUERY]
        outlines = _outlines([event.duel for _, event, _ in batch])
        for version, event, match in batch:
            if problem := _misrecorded(t.id, match, event, outlines[event.duel]):
                return version, problem
    return None


def _outlines(duels: Sequence[str]) -> dict[str, list[duel_events.Event]]:
    """The events that give each duel's result. Not its head, which may be what is wrong."""
    types = ("duel_opened", "game_ended", "duel_finished")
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
    seated = (opened.tournament, opened.players) if isinstance(opened, duel_events.DuelOpened) else None
    if record.duel != match.open_duel or seated != (tournament, match.players):
        return f"Duel {record.duel!r} is recorded for a match that it was not played for."
    ended = {event.player: event.score for event in outline if isinstance(event, duel_events.GameEnded)}
    scores = tuple(ended.get(player) for player in match.seated)
    if scores != record.scores:
        return f"Duel {record.duel!r} is recorded as {record.scores}, but its own ledger gives {scores}."
    return None


TOURNAMENTS = Kind(
    name="tournament",
    state_type=Tournament,
    codec=Codec(events),
    evolve=evolve,
    projections=[
        Projection(models.Tournament, "id", _tournament_rows),
        Projection(models.Entry, "tournament_id", _entry_rows),
        Projection(models.Place, "tournament_id", _place_rows),
        Projection(models.OpenDuel, "tournament_id", _open_duel_rows),
    ],
    audit=_audit,
    version=2,
)
