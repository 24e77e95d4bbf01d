"""What the dealer must do, and what each stake then pays."""

from collections.abc import Sequence

from duels.rules.card import TWENTY_ONE, Card, is_two_card_21, total
from duels.rules.events import Outcome
from duels.rules.play import Play

DEALER_STANDS_ON = 17


def dealer_must_draw(dealer: Sequence[Card]) -> bool:
    """The dealer stands on every 17, soft too.

    >>> dealer_must_draw(["TS", "6H"]), dealer_must_draw(["AS", "6H"])
    (True, False)
    """
    return total(dealer) < DEALER_STANDS_ON


def outcome(play: Play, dealer: Sequence[Card]) -> Outcome:
    mine, theirs = total(play.cards), total(dealer)
    if mine > TWENTY_ONE:
        return "bust"
    if is_two_card_21(dealer):
        return "push" if play.is_blackjack else "lose"
    if play.is_blackjack:
        return "blackjack"
    if mine > theirs or theirs > TWENTY_ONE:
        return "win"
    return "push" if mine == theirs else "lose"


def returned(stake: int, result: Outcome) -> int:
    """The points that come back, the stake included.

    >>> returned(10, "blackjack"), returned(10, "win"), returned(10, "push"), returned(10, "lose")
    (25, 20, 10, 0)
    """
    return {"blackjack": stake * 5 // 2, "win": stake * 2, "push": stake, "lose": 0, "bust": 0}[result]


def insurance_cost(bet: int) -> int:
    return bet // 2


def insurable(plays: Sequence[Play], points: int) -> list[Play]:
    """Box by box, skipping any that the points left cannot pay for."""
    covered = []
    for play in plays:
        if insurance_cost(play.stake) <= points:
            points -= insurance_cost(play.stake)
            covered.append(play)
    return covered


def insurance_returned(cost: int, dealer: Sequence[Card]) -> int:
    """Insurance pays 2:1 against a dealer's Blackjack."""
    return 3 * cost if is_two_card_21(dealer) else 0
