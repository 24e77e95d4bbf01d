"""The tournament as a kind of stream, and the rows that follow from its state."""

from collections.abc import Iterator

from ledger.chain import canonical
from ledger.codec import Codec
from ledger.kinds import Kind, Split, Totals
from ledger.projections import Change, Projection, Row, changes_between
from tournaments import models
from tournaments.rules import events, progress, season, standings
from tournaments.rules.match import Match
from tournaments.rules.tournament import Entry, Tournament, evolve
from tournaments.storage import ended, heads
from tournaments.storage.audit import audit
from tournaments.storage.tables import TABLES, changed


def _tournament_rows(t: Tournament) -> Iterator[Row]:
    yield {
        "id": t.id,
        "name": t.definition.name,
        "status": t.status,
        "created_at": t.created_at,
        "starts_at": t.started_at or t.definition.starts_at,
        "check_in_opens_at": t.definition.check_in_opens_at,
        "schedule": t.schedule,
        "players": t.players,
        "champion_id": t.champion,
        "due_at": progress.due_at(t),
        "definition": canonical(t.definition),
        "cancelled_because": t.cancellation.reason if t.cancellation else None,
    }


def _entry_row(t: Tournament, player: int, entry: Entry | None) -> Row | None:
    if not entry or entry.status not in ("entered", "absent"):
        return None
    return {
        "tournament_id": t.id,
        "player_id": player,
        "absent": entry.status == "absent",
        "checked_in": entry.checked_in,
    }


def _entry_rows(t: Tournament) -> Iterator[Row]:
    return filter(None, (_entry_row(t, player, entry) for player, entry in t.entries.items()))


def _entry_changes(t: Tournament) -> Iterator[Change]:
    return (
        (_entry_row(t, player, old), _entry_row(t, player, new)) for player, old, new in changed(t.entries)
    )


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


def _place_changes(t: Tournament) -> list[Change]:
    """Until it finishes there are no places to compare."""
    return changes_between(_PLACES.stored([t.id])[t.id], _PLACES.rows(t))


def _open_duel_row(t: Tournament, match: Match | None) -> Row | None:
    return {"duel_id": match.open_duel, "tournament_id": t.id} if match and match.open_duel else None


def _open_duel_rows(t: Tournament) -> Iterator[Row]:
    return filter(None, (_open_duel_row(t, match) for match in t.matches.values()))


def _open_duel_changes(t: Tournament) -> Iterator[Change]:
    for _, old, new in changed(t.matches):
        if (before := _open_duel_row(t, old)) != (after := _open_duel_row(t, new)):
            yield from [(before, None), (None, after)]  # the duel is the key, so this is never the same row


_PLACES = Projection(models.Place, "tournament_id", _place_rows, changes=_place_changes)

TOURNAMENTS = Kind(
    name="tournament",
    state_type=Tournament,
    codec=Codec(events),
    evolve=evolve,
    projections=[
        Projection(models.Tournament, "id", _tournament_rows),
        *(table.projection for table in TABLES),
        Projection(models.Entry, "tournament_id", _entry_rows, changes=_entry_changes),
        Projection(
            models.OpenDuel,
            "tournament_id",
            _open_duel_rows,
            changes=_open_duel_changes,
            other_columns=("is_over",),
        ),
        _PLACES,
    ],
    split=Split(heads.head_of, heads.with_rows),
    audit=audit,
    totals=Totals(ended.check, ended.rebuild),
    version=4,
)
