"""Entering and withdrawing. `by` is who asks, or None for the command line."""

from collections.abc import Sequence

from duels.players.models import Player, id_of
from duels.rules.events import Note
from duels.rules.refusals import Invalid, Refusal
from tournaments.rules import commands
from tournaments.services import writer


def enter(*, tournament_id: str, players: Sequence[Player], by: Player | None) -> None:
    for player in players:
        _require_self_or_staff(player, by)
        if not player.is_active:
            raise Invalid({"player": f"{player.username} can no longer play."})
    ids = tuple(player.pk for player in players)
    writer.run(tournament_id, commands.Enter(ids, id_of(by), by_staff=not by or by.is_staff))


def withdraw(*, tournament_id: str, player: Player, by: Player | None, reason: str = "") -> None:
    _require_self_or_staff(player, by)
    writer.run(tournament_id, commands.Withdraw(player.pk, Note(reason, id_of(by))))


def _require_self_or_staff(player: Player, by: Player | None) -> None:
    if by and by != player and not by.is_staff:
        raise Refusal("forbidden", "Only an operator can do this for someone else.")
