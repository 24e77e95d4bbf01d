"""How a tournament's open duels have ended, as its rules are told it."""

from datetime import datetime

from duels import selectors as duel_selectors
from duels.projections import DUELS
from duels.rules.duel import Duel
from duels.services import outages
from ledger import store
from tournaments.models import OpenDuel
from tournaments.rules.commands import DuelReport


def of_ended_duels(tournament_id: str, limit: int | None = None) -> tuple[DuelReport, ...]:
    ended = OpenDuel.objects.filter(tournament_id=tournament_id, is_over=True).order_by("duel_id")
    duels = store.read_states(DUELS, ended.values_list("duel_id", flat=True)[:limit])
    if not duels:
        return ()
    swept_at = duel_selectors.last_sweep()  # before any outage is looked for, or one could slip between
    reports = [_report(duel) for _, duel in sorted(duels.items()) if duel.is_over]
    return tuple(r for r in reports if r.hit_by_outage or not _is_ahead_of_sweep(duels[r.duel], swept_at))


def _is_ahead_of_sweep(duel: Duel, swept_at: datetime | None) -> bool:
    """A clock that ran out since the last sweep did so in a gap that may yet grow into an outage."""
    return swept_at is not None and any(clock.until > swept_at for clock in duel.clocks_run_out)


def _report(duel: Duel) -> DuelReport:
    first, second = duel.players
    scores = (duel.score_of(first), duel.score_of(second)) if duel.status == "finished" else None
    missed = duel.no_shows[0].window if duel.no_shows else None
    return DuelReport(duel.id, scores, missed, outages.overlap(duel.clocks_run_out))
