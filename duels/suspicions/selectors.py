"""Reading suspicions and reports."""

from typing import cast

from django.db.models import Q, QuerySet

from duels.players import mentions
from duels.players.models import Player
from duels.strategy.findings import Kind
from duels.suspicions import shapes
from duels.suspicions.models import Bookmark, Report, Suspicion

_CHARGES = {
    "foresight": "{player} may be told the first game's cards.",
    "feeding": "{account} may be losing to {player} on purpose.",
    "sparing": "{account} may be taking seats and never starting, to spare {player} rated losses.",
}


def open_suspicions() -> QuerySet[Suspicion]:
    """Newest first. One is settled once every account in it is banned or erased."""
    unsettled = Suspicion.objects.filter(Q(player__is_active=True) | Q(account__is_active=True))
    return unsettled.select_related("player", "account").order_by("-id")


def is_past_examined() -> bool:
    return Bookmark.objects.filter(is_in_past=False).exists()


def open_reports() -> QuerySet[Report]:
    return Report.objects.filter(is_dismissed=False).select_related("reporter").order_by("-id")


def reports_by(player: Player) -> list[shapes.Report]:
    return list(map(report, Report.objects.filter(reporter=player).select_related("reporter").order_by("id")))


def charge(row: Suspicion) -> str:
    """A sentence with references, like those of the log."""
    return _CHARGES[row.kind].format(player=mentions.of(row.player_id), account=mentions.of(row.account_id))


def suspicion(row: Suspicion) -> shapes.Suspicion:
    names = {player.pk: player.username for player in (row.player, row.account)}
    return shapes.Suspicion(
        id=row.pk,
        player=row.player.username,
        kind=cast(Kind, row.kind),
        accomplice=row.account.username if row.account != row.player else None,
        evidence=f"{mentions.named(charge(row), names)} {row.evidence}",
        duels=row.duels,
    )


def report(row: Report) -> shapes.Report:
    return shapes.Report(row.pk, row.duel, row.reporter.username, row.at, row.text)
