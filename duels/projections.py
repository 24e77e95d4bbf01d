"""The duel as a kind of stream, and the rows that follow from its state."""

from collections.abc import Iterator

from duels import models, tallies
from duels.rules import events
from duels.rules.audit import audit
from duels.rules.duel import Duel, evolve
from ledger.codec import Codec
from ledger.kinds import Kind, Totals
from ledger.projections import Projection, Row


def _duel_rows(duel: Duel) -> Iterator[Row]:
    yield {
        "id": duel.id,
        "status": duel.status,
        "tournament": duel.tournament,
        "invited_id": duel.invited,
        "opened_at": duel.opened_at,
        "due_at": duel.due_at,
    }


def _seat_rows(duel: Duel) -> Iterator[Row]:
    for player in duel.players:
        yield {
            "duel_id": duel.id,
            "player_id": player,
            "to_play": duel.is_turn_of(player),
            "over_at": duel.ended_at,
            "outcome": _outcome(duel, player),
        }


def _outcome(duel: Duel, player: int) -> str | None:
    if duel.status != "finished":
        return None
    if duel.winner == player:
        return "win"
    return "draw" if duel.winner is None and not duel.no_shows else "loss"


DUELS = Kind(
    name="duel",
    state_type=Duel,
    codec=Codec(events),
    evolve=evolve,
    projections=[
        Projection(models.Duel, "id", _duel_rows),
        Projection(models.Seat, "duel_id", _seat_rows, on_append=tallies.count_seats),
    ],
    is_sealed=lambda duel: not duel.is_over,
    audit=audit,
    totals=Totals(tallies.check, tallies.rebuild),
)
