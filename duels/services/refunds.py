"""Giving a cheat's opponents back the rating that they lost."""

from collections import Counter, defaultdict

from duels import selectors, shapes, tallies
from duels.models import RATING_UNIT
from duels.players import accounts
from duels.rules import commands
from duels.services.operated import OperatedDuel
from duels.services.operations import Operation


def refund_opponents(op: Operation, cheat: int) -> list[shapes.Refund]:
    """What they won from the cheat they keep. A duel that was refunded before is left alone."""
    # Every duel is locked before any rating, which is the order that all writers keep.
    losses = [(OperatedDuel(op, duel), loser) for duel, loser in selectors.losses_to(cheat)]
    losers = {loser for _, loser in losses}
    if losers:
        op.write(lambda: tallies.lock({cheat, *losers}))
    given: Counter[int] = Counter()
    duels: dict[int, list[str]] = defaultdict(list)
    for duel, loser in losses:
        if lost := duel.state.rating_lost_by(loser):  # unless another operator came first
            duel.run(commands.Refund(loser, op.note))
            given[loser] += lost
            duels[loser].append(duel.state.id)
    names = accounts.usernames(losers)
    return [
        shapes.Refund(names[each], round(mu / RATING_UNIT), duels[each]) for each, mu in given.most_common()
    ]
