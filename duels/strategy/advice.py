"""What each choice in a game is worth, in points, from what its player can see."""

from duels.rules.events import Action
from duels.rules.game import Game
from duels.rules.legality import legal
from duels.rules.settlement import insurable, insurance_cost
from duels.strategy import odds


def expected_points(game: Game, *, sees_other_plays: bool = True) -> dict[Action, float]:
    """For each legal choice but leaving. Ignoring the other plays' cards is far quicker, for simulations."""
    hand, allowed = game.hands[-1], legal(game)
    upcard = hand.dealer[0]
    if game.phase == "insurance":
        cost = sum(insurance_cost(play.stake) for play in insurable(hand.plays, game.points))
        seen = [upcard, *(card for play in hand.plays for card in play.cards)]
        return {"decline": 0.0, "insure": cost * odds.insurance_value(seen)}
    play = game.active_play
    others = [card for other in hand.plays if other is not play and sees_other_plays for card in other.cards]
    worth = dict(odds.values(play.cards, upcard, others))
    if "split" in allowed:
        worth["split"] = odds.split_value(play.cards, upcard, others)
    return {action: play.stake * value for action, value in worth.items() if action in allowed}


def best_action(game: Game, *, sees_other_plays: bool = True) -> Action:
    """The most expected points, which is not always the best chance of winning the duel."""
    worth = expected_points(game, sees_other_plays=sees_other_plays)
    return max(worth, key=worth.__getitem__)
