"""What waits for a player, in duels and in tournaments."""

import msgspec

from duels import selectors as duel_selectors
from duels.players.models import Player
from tournaments import models, shapes
from tournaments.selectors.tournaments import UNFINISHED


def unfinished_of(player: int, *, absent_too: bool = False) -> list[str]:
    entered = models.Entry.objects.filter(player_id=player, tournament__status__in=UNFINISHED)
    entered = entered if absent_too else entered.filter(absent=False)
    return list(entered.order_by("tournament__created_at").values_list("tournament_id", flat=True))


def me(player: Player) -> shapes.Me:
    seats = duel_selectors.unfinished_seats(player.pk).order_by("duel__opened_at")
    turns = dict(seats.values_list("duel_id", "to_play"))
    return shapes.Me(
        **msgspec.structs.asdict(duel_selectors.profile(player)),
        is_staff=player.is_staff,
        to_play=[duel for duel, to_play in turns.items() if to_play],
        waiting=[duel for duel, to_play in turns.items() if not to_play],
        invitations=duel_selectors.invitations(player.pk),
        tournaments=unfinished_of(player.pk),
    )
