"""Opening tables and taking seats."""

from datetime import timedelta

from django.conf import settings

from duels import selectors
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
        return duel.state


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
