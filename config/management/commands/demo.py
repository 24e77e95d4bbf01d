import secrets
from typing import Any

from django.core.management.base import CommandError

from duels import selectors as duel_selectors
from duels import shapes
from duels.players import accounts
from duels.players.models import Player
from duels.rules.game import Move
from duels.services import games
from duels.web.console import DuelsCommand
from ledger.verify import Report, verify_streams
from tournaments import drawing, selectors
from tournaments.services import entries, progress, setup

PLAYERS = 8


class Command(DuelsCommand):
    help = "Play a small knockout with bots, then print its bracket and a check of its ledger."
    example = "demo"

    def run(self, **_: Any) -> None:
        tag = secrets.token_hex(2)
        bots = accounts.create_players(usernames=[f"demo-{tag}-{n}" for n in range(1, PLAYERS + 1)])
        fields = {"name": "Demo Cup", "stages": [{"format": "single_elimination"}]}
        tournament_id = setup.create(fields=fields, by=None)
        entries.enter(tournament_id=tournament_id, players=bots, by=None)
        setup.start(tournament_id=tournament_id, by=None)
        while selectors.tournament(tournament_id).status == "running":
            progress.step(tournament_id)
            for bot in bots:
                for seat in duel_selectors.unfinished_seats(bot.pk).filter(to_play=True):
                    _play(seat.duel_id, bot)

        tournament, matches = (
            selectors.tournament(tournament_id),
            selectors.matches(selectors.state(tournament_id)),
        )
        report = Report()
        verify_streams([tournament_id, *(duel for match in matches for duel in match.duels)], report)
        data = {"tournament": tournament, "matches": matches, "ledger": report.as_json()}
        self.show(data, *drawing.stage(matches), f"Champion: {tournament.champion}", report.summary())
        if report.faults:
            raise CommandError(report.faults[0])


def _play(duel_id: str, bot: Player) -> None:
    game = games.start(duel_id=duel_id, player=bot)
    while game.legal:
        game = games.act(duel_id=duel_id, player=bot, move=_choose(game))


def _choose(game: shapes.Game) -> Move:
    if game.phase == "betting":
        return Move("deal", (10 + 10 * secrets.randbelow(min(game.points, 2_500) // 10), 0, 0))
    hand = game.hands[-1]
    if hand.active is None:
        return Move("decline")
    return Move("hit" if hand.plays[hand.active].total < 17 else "stand")
