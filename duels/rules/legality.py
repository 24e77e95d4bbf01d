"""Which actions a game allows. The list shown to a player and every refusal share one check."""

from collections.abc import Sequence

from duels.rules.events import Action
from duels.rules.game import Game, Move, Phase
from duels.rules.refusals import Refusal
from duels.rules.settings import BOXES, MIN_BET, Rules

ACTIONS_BY_PHASE: dict[Phase, tuple[Action, ...]] = {
    "betting": ("deal", "leave"),
    "insurance": ("insure", "decline", "leave"),
    "playing": ("hit", "stand", "double", "split", "leave"),
    "finished": (),
}


def legal(game: Game) -> list[Action]:
    return [action for action in ACTIONS_BY_PHASE[game.phase] if not _obstacle(game, action)]


def check(game: Game, move: Move, rules: Rules) -> None:
    if game.end:
        raise Refusal("game_over", f"Your game is over ({game.end}), so it takes no more actions.")
    if obstacle := _obstacle(game, move.action):
        raise Refusal("illegal_action", f"{obstacle} Choose one of: {', '.join(legal(game))}.")
    if move.action == "deal":
        _check_bets(move.bets or (), game.points, rules)


def _obstacle(game: Game, action: Action) -> str | None:
    if action not in ACTIONS_BY_PHASE[game.phase]:
        return f"You cannot {action} in the {game.phase} phase."
    if action in ("double", "split"):
        play = game.active_play
        if action == "double" and not play.may_double:
            return "You can double on the first two cards only."
        if action == "split" and not play.may_split:
            return "You can split only the first two cards, of equal rank, once per box."
        if play.stake > game.points:
            return f"To {action} you need {play.stake:,} points, and you have {game.points:,}."
    return None


def _check_bets(bets: Sequence[int], points: int, rules: Rules) -> None:
    if len(bets) != BOXES or not any(bets):
        raise Refusal("invalid_bet", f"Bet on at least one of the {BOXES} boxes.")
    for box, bet in enumerate(bets, start=1):
        if bet % MIN_BET or not 0 <= bet <= rules.max_bet:
            raise Refusal(
                "invalid_bet",
                f"The bet on box {box} must be a multiple of {MIN_BET} from {MIN_BET} to "
                f"{rules.max_bet:,}, or 0 to leave the box empty.",
            )
    if sum(bets) > points:
        raise Refusal(
            "insufficient_points", f"These bets come to {sum(bets):,}, and you have {points:,}. Bet less."
        )
