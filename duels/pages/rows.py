"""Duels as the lines of a list."""

from collections.abc import Iterable, Mapping

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Struct

from duels import models, shapes
from duels.pages import reasons
from duels.players.models import Player


class Row(Struct):
    """`others` are the players but the one whose list it is. `outcome` is that player's."""

    duel: shapes.Duel
    others: list[str]
    kind: str
    news: str
    outcome: str = ""
    scores: list[int | None] = []

    @property
    def is_joinable(self) -> bool:
        return self.duel.status == "open" and not self.duel.quick and not self.duel.invited


def past_duels(player: Player) -> "QuerySet[models.Seat, str]":
    """The ids of those that are over, the latest first."""
    seats = player.seats.filter(over_at__isnull=False).exclude(duel__status=models.UNLISTED)
    return seats.order_by("-over_at", "-duel_id").values_list("duel_id", flat=True)


def rows(duels: Iterable[shapes.Duel], player: str = "", titles: Mapping[str, str] = {}) -> list[Row]:
    """`titles` has the names of their tournaments."""
    return [_row(duel, player, titles.get(duel.tournament or "") or _kind(duel)) for duel in duels]


def _kind(duel: shapes.Duel) -> str:
    return _("Tournament") if duel.tournament else _("Quick duel") if duel.quick else _("Friendly")


def _row(duel: shapes.Duel, player: str, kind: str) -> Row:
    others = [name for name in duel.players if name != player]
    if not duel.result or player not in duel.players:
        return Row(duel, others, kind, _news(duel, player))
    scores = [duel.result.scores[name] for name in (player, *others)]
    if duel.result.winner:
        outcome = "won" if duel.result.winner == player else "lost"
    else:
        outcome = "lost" if None in scores else "drew"  # two no-shows both lose
    return Row(duel, others, kind, "", outcome, scores)


def _news(duel: shapes.Duel, player: str) -> str:
    """What has become of the table, and of its second seat."""
    if duel.cancellation:
        return _why_cancelled(duel.cancellation)
    if duel.invitation and player == duel.players[0]:
        return _answer(duel.invitation, is_seat_free=duel.status == "open")
    if duel.invited and duel.invited != player:
        return _("seat held for %(name)s") % {"name": duel.invited}
    return _("filled only by quick match") if duel.quick and duel.status == "open" else ""


def _why_cancelled(cancellation: shapes.Cancellation) -> str:
    return {
        "opener": _("cancelled by the player who opened it"),
        "expired": _("expired: nobody took the second seat"),
        "voided": _("voided: %(reason)s") % {"reason": reasons.translated(cancellation.reason)},
    }[cancellation.cause]


def _answer(invitation: shapes.Invitation, *, is_seat_free: bool) -> str:
    if not is_seat_free and invitation.status != "accepted":
        return ""  # someone else has come since
    return {
        "pending": _("%(name)s has not answered yet"),
        "accepted": _("%(name)s accepted"),
        "declined": _("%(name)s declined, so anyone may join"),
        "lapsed": _("%(name)s did not answer in time, so anyone may join"),
    }[invitation.status] % {"name": invitation.player}
