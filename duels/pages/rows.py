"""Duels as the lines of a list."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Struct

from duels import models, shapes


class Row(Struct):
    """`others` are the players but the one whose list it is. `outcome` is that player's."""

    duel: shapes.Duel
    others: list[str]
    kind: str
    outcome: str
    scores: list[int | None]


def newest(duels: QuerySet[models.Duel], count: int) -> list[str]:
    return list(duels.order_by("-opened_at", "-id").values_list("id", flat=True)[:count])


def rows(duels: Iterable[shapes.Duel], player: str = "") -> list[Row]:
    return [_row(duel, player) for duel in duels]


def _row(duel: shapes.Duel, player: str) -> Row:
    others = [name for name in duel.players if name != player]
    kind = _("Tournament") if duel.tournament else _("Quick duel") if duel.quick else _("Friendly")
    if not duel.result or player not in duel.players:
        return Row(duel, others, kind, "", [])
    scores = [duel.result.scores[name] for name in (player, *others)]
    if duel.result.winner:
        outcome = "won" if duel.result.winner == player else "lost"
    else:
        outcome = "lost" if None in scores else "drew"  # two no-shows both lose
    return Row(duel, others, kind, outcome, scores)
