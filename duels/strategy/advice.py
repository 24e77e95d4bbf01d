"""What each choice in a game is worth, in points, from what its player can see.

A game is either the rules' own `Game`, or the API's Game as JSON, which is what a strategy file has.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from duels.rules.card import Card
from duels.rules.events import Action
from duels.rules.game import Game
from duels.rules.legality import legal
from duels.rules.play import Play
from duels.rules.settlement import insurable, insurance_cost
from duels.strategy import odds

AnyGame = Game | Mapping[str, Any]


class _Position(NamedTuple):
    """The hand in play. No play is `active` while insurance is offered."""

    upcard: Card
    plays: Sequence[Play]
    active: int | None
    points: int
    legal: Sequence[Action]


def expected_points(game: AnyGame, *, sees_other_plays: bool = True) -> dict[Action, float]:
    """For each legal choice but leaving. Ignoring the other plays' cards is far quicker, for simulations."""
    upcard, plays, active, points, allowed = _position(game)
    if active is None:
        cost = sum(insurance_cost(play.stake) for play in insurable(plays, points))
        seen = [upcard, *(card for play in plays for card in play.cards)]
        return {"decline": 0.0, "insure": cost * odds.insurance_value(seen)}
    play = plays[active]
    others = [card for other in plays if other is not play and sees_other_plays for card in other.cards]
    worth = dict(odds.values(play.cards, upcard, others))
    if "split" in allowed:
        worth["split"] = odds.split_value(play.cards, upcard, others)
    return {action: play.stake * value for action, value in worth.items() if action in allowed}


def best_action(game: AnyGame, *, sees_other_plays: bool = True) -> Action:
    """The most expected points, which is not always the best chance of winning the duel."""
    worth = expected_points(game, sees_other_plays=sees_other_plays)
    return max(worth, key=worth.__getitem__)


def _position(game: AnyGame) -> _Position:
    phase = game.phase if isinstance(game, Game) else game["phase"]
    if phase not in ("insurance", "playing"):
        raise ValueError(f"The odds are for the insurance and playing phases, and this game is {phase}.")
    if isinstance(game, Game):
        hand = game.hands[-1]
        active = hand.active if phase == "playing" else None
        return _Position(hand.dealer[0], hand.plays, active, game.points, legal(game))
    shown = game["hands"][-1]
    # The API does not show which lane a play draws from, and the odds are the same in all.
    plays = [Play(play["box"], 0, play["stake"], tuple(play["cards"])) for play in shown["plays"]]
    return _Position(shown["dealer"]["cards"][0], plays, shown["active"], game["points"], game["legal"])
