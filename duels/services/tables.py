"""Opening tables and taking seats."""

import bisect
import hashlib
from datetime import timedelta

from django.conf import settings

from duels import models, selectors
from duels.players.models import Player
from duels.rules import commands
from duels.rules.duel import Duel
from duels.rules.refusals import Invalid, Refusal
from duels.services import seating, writer
from duels.services.seating import MAX_UNFINISHED_DUELS as MAX_UNFINISHED_DUELS  # released under this name
from ledger import store
from ledger.locks import lock_name, writing


def open_table(*, player: Player, opponent: Player | None = None) -> Duel:
    with writing():
        seating.lock(player)
        return _open(store.new_id(), player, opponent)


def _open(duel_id: str, player: Player, opponent: Player | None) -> Duel:
    seating.seats_of(player).require_room()
    duel = writer.create(commands.Open(duel_id, settings.RULES, (player.pk,)))
    return _invite(duel, opponent) if opponent else duel.state


def _invite(duel: writer.LockedDuel, opponent: Player) -> Duel:
    if not opponent.is_active:
        raise Invalid({"opponent": f"{opponent.username} can no longer play. Invite someone else."})
    duel.run(commands.Invite(opponent.pk, duel.now + timedelta(seconds=settings.INVITE_SECONDS)))
    return duel.run(commands.Join(opponent.pk)) if opponent.is_bot else duel.state


def rematch(*, duel_id: str, player: Player) -> tuple[Duel, bool]:
    """This duel's latest rematch if its two players can still meet there, else a new one: then also True."""
    opponent = _former_opponent(selectors.state(duel_id), player)
    with writing():
        seating.lock(player)
        lock_name(f"rematch of {duel_id}")
        count = _count_rematches(duel_id)
        if count:
            latest = writer.lock(_rematch_id(duel_id, count - 1))
            latest.end_overdue()
            if not latest.state.is_over and {*latest.state.players} <= {player.pk, opponent.pk}:
                return _meet(latest, player, opponent), False
        return _open(_rematch_id(duel_id, count), player, opponent), True


def _former_opponent(duel: Duel, player: Player) -> Player:
    if player.pk not in duel.players:
        raise Refusal("forbidden", "Only the two players of a duel can ask for a rematch.")
    if not duel.is_over or not duel.is_full:
        raise Refusal("wrong_status", "A rematch follows a duel of two players that is over.")
    return Player.objects.exclude(pk=player.pk).get(pk__in=duel.players)


def _rematch_id(duel_id: str, number: int) -> str:
    """Both players arrive at the same id, so nothing needs to record which duel is whose rematch."""
    return hashlib.sha256(f"{duel_id} rematch {number}".encode()).hexdigest()[:16]


def _count_rematches(duel_id: str) -> int:
    """By bisection, since a player can open and cancel any number."""

    def is_unused(number: int) -> bool:
        return not models.Duel.objects.filter(id=_rematch_id(duel_id, number)).exists()

    return bisect.bisect_left(range(2**24), True, key=is_unused)


def _meet(duel: writer.LockedDuel, player: Player, opponent: Player) -> Duel:
    if player.pk not in duel.state.players:
        seating.seats_of(player).require_room()
        return duel.run(commands.Join(player.pk))
    is_seat_open_to_all = not duel.state.is_full and not duel.state.invited
    return _invite(duel, opponent) if is_seat_open_to_all else duel.state


def quick_match(*, player: Player) -> tuple[Duel, bool]:
    """My quick table that I have not started, else a seat at another's, else a new one: then also True."""
    gone: list[str] = []
    while True:
        with writing():
            seating.lock(player)
            seats = seating.seats_of(player)
            mine = next((duel_id for duel_id in seats.unstarted_quick if duel_id not in gone), None)
            if not mine:
                seats.require_room()
            duel_id = mine or seating.claim_quick_table(player, but={*gone, *seats.duels})
            if not duel_id:
                return _open_quick_table(player), True
            duel = writer.lock(duel_id)
            duel.end_overdue()
            if not duel.state.is_over and (mine or not duel.state.is_full):
                return duel.run(commands.Join(player.pk, by_quick_match=True)), False
            gone.append(duel_id)


def _open_quick_table(player: Player) -> Duel:
    opening = commands.Open(
        store.new_id(),
        settings.RULES,
        (player.pk,),
        quick=True,
        rated=True,
        by_marked_bot=player.is_marked_bot,
    )
    return writer.create(opening).state


def join(*, duel_id: str, player: Player) -> Duel:
    with writer.changing(duel_id, to_seat=player) as duel:
        if duel.state.status == "open" and player.pk not in duel.state.players:
            seating.seats_of(player).require_room()
        return duel.run(commands.Join(player.pk))


def decline(*, duel_id: str, player: Player) -> Duel:
    return writer.run(duel_id, commands.Decline(player.pk))


def cancel(*, duel_id: str, player: Player) -> Duel:
    return writer.run(duel_id, commands.Cancel(player.pk))
