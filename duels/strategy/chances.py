"""What each bet of a duel did to the chance of beating `house~master` on the same cards."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from duels.rules.duel import Duel
from duels.rules.game import Game
from duels.rules.settings import BOXES
from duels.rules.shoe import SeededDeal
from duels.strategy import boxes
from duels.strategy.betting import RULES, Deals, Floats, as_kinds
from duels.strategy.equilibrium import solution
from duels.strategy.master import legal_bets

DEALS = 10_000  # for a standard error of half a point in a hundred


class Bet(Struct, frozen=True):
    step: int
    hand: int
    points: int
    bets: tuple[int, ...]
    best: tuple[int, ...]
    before: float
    after: float


def of_bets(duel: Duel) -> list[list[Bet]]:
    """For each game of a duel that is over. None are judged under other rules than the solution's."""
    assert duel.server_seed
    clocks = {"game_seconds": RULES.game_seconds, "start_seconds": RULES.start_seconds}
    hands = max((len(game.hands) for game in duel.games), default=0)
    if replace(duel.rules, **clocks) != RULES or not hands:
        return [[] for _ in duel.games]
    deal = SeededDeal(bytes.fromhex(duel.server_seed), duel.client_seed)
    real = as_kinds([boxes.results(deal, hand) for hand in range(1, hands + 1)])
    futures = [_future(real, hand) for hand in range(hands)]
    return [_judged(game, futures) for game in duel.games]


def _future(real: Floats, hand: int) -> tuple[Deals, Floats]:
    """Deals that have the real cards before this hand and any after, and the master's scores on them."""
    rng = np.random.default_rng(hand)
    drawn = solution().deals(DEALS, rng)
    rows = drawn.rows + real.shape[-1]
    rows[:hand] = np.arange(hand)[:, None]
    deals = Deals(np.concatenate([real, drawn.kinds], axis=-1), rows)
    return deals, solution().mix.course(deals, rng)[-1]


def _judged(game: Game, futures: list[tuple[Deals, Floats]]) -> list[Bet]:
    placed = [
        (step, move.bets) for step, move in enumerate(game.moves) if move.action == "deal" and move.bets
    ]
    held = [RULES.starting_points, *(hand.points_after or 0 for hand in game.hands)]
    reply, judged = solution().reply, []
    for hand, (step, bets) in enumerate(placed):
        (deals, masters), points = futures[hand], np.full(DEALS, held[hand], np.float32)
        dealt = [*filter(None, bets), *[0] * BOXES][:BOXES]  # an empty box is passed over
        then = deals.after(hand, points, np.array(dealt, np.float32)[:, None])
        after = float(np.mean(reply.scores(deals, then, hand + 1) > masters))
        before = float(np.mean(reply.scores(deals, points, hand) > masters))
        known = legal_bets(reply.bets_at(hand, deals.moods[hand][:1], points[:1])[:, 0], held[hand], RULES)
        best, before = (known, before) if before > after else (bets, after)
        judged.append(Bet(step, hand + 1, held[hand], bets, best, round(before, 3), round(after, 3)))
    return judged
