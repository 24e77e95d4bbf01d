"""What each choice in a duel cost, and where the gap between its two scores came from."""

from functools import reduce

from msgspec import Struct

from duels.rules import dealer
from duels.rules.card import Card
from duels.rules.duel import Duel
from duels.rules.events import Action
from duels.rules.game import Game, Move, evolve
from duels.rules.shoe import SeededDeal
from duels.strategy.advice import best_action, expected_points


class Choice(Struct, frozen=True):
    step: int
    hand: int
    box: int
    cards: tuple[Card, ...]
    dealer: Card
    stake: int
    action: Action
    best: Action
    cost: int


class Account(Struct, frozen=True):
    """Three parts that add up to a game's score less its starting points."""

    bets: int  # what its settled hands would have made with best play on the same cards
    card_play: int  # what they really made, less that
    unplayed: int  # the penalty, and the stakes of a hand cut short


def review(duel: Duel, played: Game) -> tuple[list[Choice], Account]:
    """Of one game of a duel that is over. The seed only plays the hands again: no choice is judged by it."""
    assert duel.server_seed
    deal = SeededDeal(bytes.fromhex(duel.server_seed), duel.client_seed)

    def after(game: Game, move: Move) -> Game:
        return reduce(evolve, dealer.decide(game, move, game.clock.since, duel.rules, deal), game)

    def best_gain(game: Game, bets: Move) -> int:
        ideal = after(game, bets)
        while not ideal.hands[-1].is_settled:
            ideal = after(ideal, Move(best_action(ideal)))
        return ideal.points - game.points

    game = Game(played.player, played.clock, duel.rules.starting_points)
    choices, from_bets = [], 0
    for move in played.moves:
        if move.action == "deal" and played.hands[len(game.hands)].is_settled:
            from_bets += best_gain(game, move)
        elif move.action not in ("deal", "leave"):
            choices.append(_judged(game, move.action))
        game = after(game, move)
    start = duel.rules.starting_points
    settled = [start, *(hand.points_after for hand in played.hands if hand.points_after is not None)][-1]
    return choices, Account(from_bets, settled - start - from_bets, played.points - played.penalty - settled)


def _judged(game: Game, action: Action) -> Choice:
    worth, best = expected_points(game), best_action(game)
    hand = game.hands[-1]
    play = hand.plays[0] if game.phase == "insurance" else game.active_play
    cost = round(worth[best] - worth[action])
    return Choice(
        game.step, len(game.hands), play.box, play.cards, hand.dealer[0], play.stake, action, best, cost
    )
