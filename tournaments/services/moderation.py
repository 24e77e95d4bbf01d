"""Bans and erasures. They live here because either withdraws the player from every tournament."""

from contextlib import suppress

from duels import selectors as duel_selectors
from duels.players import accounts
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.services import tables
from duels.services.notes import note
from tournaments import selectors
from tournaments.rules import commands
from tournaments.services import writer


def ban(*, player: Player, by: Player | None, reason: str = "") -> None:
    why = note(reason or "The account was closed.", by)
    accounts.set_active(player=player, active=False)
    _withdraw_everywhere(player, commands.Withdraw(player.pk, why))


def erase(*, player: Player, by: Player | None) -> None:
    """Last of all the name goes, so that an erasure which is cut short can be run again."""
    if not player.is_bot:  # which cannot be erased, and so must not be left banned
        ban(player=player, by=by)
    accounts.erase(player=player)


def _withdraw_everywhere(player: Player, withdrawal: commands.Withdraw) -> None:
    # A refusal means that it is over, or is a duel under way, which its clock will end.
    for tournament_id in selectors.unfinished_of(player.pk):
        with suppress(Refusal):
            writer.run(tournament_id, withdrawal)
    for duel_id in duel_selectors.invitations(player.pk):
        with suppress(Refusal):
            tables.decline(duel_id=duel_id, player=player)
    for seat in duel_selectors.unfinished_seats(player.pk).filter(duel__status="open"):
        with suppress(Refusal):
            tables.cancel(duel_id=seat.duel_id, player=player)
