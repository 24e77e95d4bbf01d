"""The tournament as a kind of stream, and the rows that follow from its state."""

from collections.abc import Iterator

from ledger.chain import canonical
from ledger.codec import Codec
from ledger.kinds import Kind
from ledger.projections import Projection, Row
from tournaments import models
from tournaments.rules import events, progress
from tournaments.rules.tournament import Tournament, evolve


def _tournament_rows(t: Tournament) -> Iterator[Row]:
    yield {
        "id": t.id,
        "name": t.definition.name,
        "status": t.status,
        "created_at": t.created_at,
        "starts_at": t.started_at or t.definition.starts_at,
        "schedule": t.schedule,
        "players": len(t.field),
        "champion_id": t.champion,
        "due_at": progress.due_at(t),
        "definition": canonical(t.definition),
    }


def _entry_rows(t: Tournament) -> list[Row]:
    return [
        {"tournament_id": t.id, "player_id": player, "absent": entry.status == "absent"}
        for player, entry in t.entries.items()
        if entry.status in ("entered", "absent")
    ]


def _open_duel_rows(t: Tournament) -> list[Row]:
    return [{"duel_id": m.open_duel, "tournament_id": t.id} for m in t.matches.values() if m.open_duel]


TOURNAMENTS = Kind(
    name="tournament",
    state_type=Tournament,
    codec=Codec(events),
    evolve=evolve,
    projections=[
        Projection(models.Tournament, "id", _tournament_rows),
        Projection(models.Entry, "tournament_id", _entry_rows),
        Projection(models.OpenDuel, "tournament_id", _open_duel_rows),
    ],
)
