"""How a tournament's open duels have ended, as its rules are told it."""

from duels.projections import DUELS
from duels.rules.duel import Duel
from duels.services import outages
from ledger import store
from tournaments.models import OpenDuel
from tournaments.rules.commands import DuelReport


def of_ended_duels(tournament_id: str, limit: int | None = None) -> tuple[DuelReport, ...]:
    ended = OpenDuel.objects.filter(tournament_id=tournament_id, is_over=True).order_by("duel_id")
    duels = store.read_states(DUELS, ended.values_list("duel_id", flat=True)[:limit])
    return tuple(_report(duel) for _, duel in sorted(duels.items()) if duel.is_over)


def _report(duel: Duel) -> DuelReport:
    first, second = duel.players
    scores = (duel.score_of(first), duel.score_of(second)) if duel.status == "finished" else None
    missed = duel.no_shows[0].window if duel.no_shows else None
    closes_at = duel.closing.until if duel.closing else None
    return DuelReport(duel.id, scores, missed, outages.overlap(duel.clocks_run_out), closes_at)
