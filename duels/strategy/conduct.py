"""What a player did in one finished duel that could be a part of cheating."""

from datetime import datetime

from msgspec import Struct

from duels.rules.card import is_soft, total
from duels.rules.duel import Duel
from duels.rules.events import PlayerId
from duels.rules.game import Game
from duels.rules.shoe import SeededDeal
from duels.strategy import foresight

NEVER_HIT = 17  # no sound strategy draws to a hard total this high
POOR_SCORE = 1.01  # times the starting points. Below it, a first game is likely to be beaten


class Conduct(Struct, frozen=True, omit_defaults=True):
    """`threw` and `spared` are None where the duel gave no occasion for it."""

    duel: str
    opponent: PlayerId
    at: datetime  # the start of their game, which its cards cannot move, or else the end of the duel
    second_game: tuple[foresight.Hand, ...] = ()
    threw: bool | None = None
    spared: bool | None = None


def conduct_in(duel: Duel, player: PlayerId, *, is_against_bot: bool) -> Conduct:
    assert duel.server_seed
    assert duel.ended_at
    opponent = duel.opponent_of(player)
    assert opponent is not None
    game, deal = duel.game_of(player), SeededDeal(bytes.fromhex(duel.server_seed), duel.client_seed)
    return Conduct(
        duel=duel.id,
        opponent=opponent,
        at=game.clock.since if game else duel.ended_at,
        second_game=foresight.hands_of(game, duel.rules, deal) if game and duel.first != player else (),
        threw=None if is_against_bot else _threw(duel, game, opponent),
        spared=None if is_against_bot else _spared(duel, game, opponent),
    )


def _threw(duel: Duel, game: Game | None, opponent: PlayerId) -> bool | None:
    """Nothing is at stake at a friendly table."""
    if not game or not (duel.quick or duel.tournament):
        return None
    return duel.winner == opponent and (game.end in ("left", "timeout") or _drew_to_bust(game))


def _drew_to_bust(game: Game) -> bool:
    plays = (play for hand in game.hands for play in hand.plays)
    drawn_to = (play.cards[:held] for play in plays for held in range(2, len(play.cards)))
    return any(total(cards) >= NEVER_HIT and not is_soft(cards) for cards in drawn_to)


def _spared(duel: Duel, game: Game | None, opponent: PlayerId) -> bool | None:
    """A no-show makes a duel unrated. Only in quick match and arenas can a player go and take a seat."""
    is_for_rating = duel.quick or (duel.in_arena and duel.for_rating)
    to_beat = duel.score_of(opponent) if duel.first == opponent else None
    if not is_for_rating or to_beat is None or to_beat >= POOR_SCORE * duel.rules.starting_points:
        return None
    return game is None
