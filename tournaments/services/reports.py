"""How a tournament's open duels have ended, as its rules are told it."""

from msgspec.structs import replace

from duels.projections import DUELS
from duels.rules.duel import Duel
from duels.services import outages
from ledger import store
from tournaments.models import OpenDuel
from tournaments.rules.audit.outcomes import report_of
from tournaments.rules.commands import DuelReport


def of_ended_duels(tournament_id: str, limit: int | None = None) -> tuple[DuelReport, ...]:
    ended = OpenDuel.objects.filter(tournament_id=tournament_id, is_over=True).order_by("duel_id")
    heads = store.read_heads(DUELS, ended.values_list("duel_id", flat=True)[:limit])
    return tuple(_report(heads[duel]) for duel in sorted(heads) if heads[duel].state.is_over)


def _report(head: store.Head[Duel]) -> DuelReport:
    report = report_of(head.state, head.version, head.hash)
    return replace(report, hit_by_outage=outages.overlap(head.state.clocks_run_out))
