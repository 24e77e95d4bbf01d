"""Playing a game. An answer is the game as its own player sees it."""

from datetime import timedelta

from django.conf import settings

from duels import shapes, visibility
from duels.players.models import Player
from duels.rules import commands
from duels.rules.duel import Duel
from duels.rules.game import Move
from duels.rules.refusals import Refusal
from duels.services import writer


class StaleStep(Refusal):
    """Carries the game, so that a client can catch up without asking again."""

    def __init__(self, detail: str, game: shapes.Game) -> None:
        super().__init__("stale_step", detail)
        self.game = game


def start(*, duel_id: str, player: Player, client_seed: str = "") -> shapes.Game:
    return _own_game(writer.run(duel_id, commands.Start(player.pk, client_seed)), player)


def act(*, duel_id: str, player: Player, move: Move, step: int | None = None) -> shapes.Game:
    with writer.changing(duel_id) as duel:
        try:
            duel.run(commands.Act(player.pk, move, step))
        except Refusal as refusal:
            if refusal.code == "stale_step":
                raise StaleStep(refusal.detail, _own_game(duel.state, player)) from None
            raise
    return _own_game(duel.state, player)


def close_window(*, duel_id: str, player: Player) -> None:
    with writer.changing(duel_id) as duel:
        duel.run(commands.CloseWindow(player.pk, duel.now + timedelta(seconds=settings.AWAY_SECONDS)))


def _own_game(duel: Duel, player: Player) -> shapes.Game:
    return visibility.show_game(duel, player.pk, player.username, viewer=player.pk)
