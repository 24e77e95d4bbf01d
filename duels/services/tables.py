"""Opening tables and taking seats."""

from datetime import timedelta

from django.conf import settings

from duels import models, selectors
from duels.players.models import Player
from duels.rules import commands
from duels.rules.duel import Duel
from duels.rules.refusals import Invalid, Refusal
from duels.services import writer
from ledger import store
from ledger.locks import writing

MAX_UNFINISHED_DUELS = 10


def open_table(*, player: Player, opponent: Player | None = None) -> Duel:
    if opponent and not opponent.is_active:
        raise Invalid({"opponent": f"{opponent.username} can no longer play. Invite someone else."})
    with writing():
        writer.lock_lobby()
        _check_cap(player)
        duel = writer.create(commands.Open(store.new_id(), settings.RULES, (player.pk,)))
        if opponent:
            duel.run(commands.Invite(opponent.pk, duel.now + timedelta(seconds=settings.INVITE_SECONDS)))
            if opponent.is_bot:
                duel.run(commands.Join(opponent.pk))
        return duel.state


def quick_match(*, player: Player) -> tuple[Duel, bool]:
    """My quick table that I have not started, else a seat at another's, else a new one: then also True."""
    lapsed: list[str] = []
    while True:
        with writing():
            writer.lock_lobby()
            seats = selectors.unfinished_seats(player.pk).filter(quick=True, started_at=None)
            mine = seats.exclude(duel_id__in=lapsed).values_list("duel_id", flat=True).first()
            if not mine:
                _check_cap(player)
            duel_id = mine or _best_quick_table(player, lapsed)
            if not duel_id:
                opening = commands.Open(store.new_id(), settings.RULES, (player.pk,), quick=True, rated=True)
                return writer.create(opening).state, True
            duel = writer.lock(duel_id)
            duel.end_overdue()
            if not duel.state.is_over:
                return duel.run(commands.Join(player.pk, by_quick_match=True)), False
            lapsed.append(duel_id)


def _best_quick_table(player: Player, lapsed: list[str]) -> str | None:
    tables = models.Duel.objects.filter(quick_priority__isnull=False).exclude(id__in=lapsed)
    mine = selectors.unfinished_seats(player.pk).values("duel_id")
    best = tables.exclude(id__in=mine).order_by("quick_priority", "opened_at")
    return best.values_list("id", flat=True).first()


def join(*, duel_id: str, player: Player) -> Duel:
    with writer.changing(duel_id, in_lobby=True) as duel:
        if duel.state.status == "open" and player.pk not in duel.state.players:
            _check_cap(player)
        return duel.run(commands.Join(player.pk))


def decline(*, duel_id: str, player: Player) -> Duel:
    return writer.run(duel_id, commands.Decline(player.pk))


def cancel(*, duel_id: str, player: Player) -> Duel:
    return writer.run(duel_id, commands.Cancel(player.pk))


def _check_cap(player: Player) -> None:
    seats = selectors.unfinished_seats(player.pk).filter(duel__tournament=None)
    if settings.RATE_LIMITS and seats.count() >= MAX_UNFINISHED_DUELS:
        raise Refusal(
            "too_many_duels", f"You have {MAX_UNFINISHED_DUELS} unfinished duels. Finish or cancel one first."
        )
