"""What a player can download about themselves."""

from duels import selectors as duel_selectors
from duels.players.models import Player
from duels.suspicions.selectors import reports_by
from ledger.locks import reading
from tournaments import models, shapes
from tournaments.selectors import tournaments


def own_data(player: Player) -> shapes.OwnData:
    notifications = duel_selectors.notifications(player)  # apart, since it may make the site's key
    with reading():
        played = list(duel_selectors.own_play(player))
        entered = models.Entrant.objects.filter(player_id=player.pk).values_list("tournament_id", flat=True)
        return shapes.OwnData(
            profile=duel_selectors.profile(player),
            joined_at=player.joined_at,
            role=player.role,
            tokens=duel_selectors.tokens_of(player),
            notifications=notifications,
            ratings=list(duel_selectors.rating_history(player)),
            duels=[duel for duel, _ in played],
            games=[game for _, game in played if game],
            tournaments=[_played_in(id, player) for id in entered],
            reports=reports_by(player),
        )


def _played_in(id: str, player: Player) -> shapes.PlayedIn:
    with tournaments.opened(id) as t:
        return shapes.PlayedIn(id, t.definition.name, t.entries[player.pk].status)
