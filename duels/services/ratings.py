"""Ratings are OpenSkill's, on a scale that starts at 1,500."""

from openskill.models import PlackettLuce

from duels import tallies
from duels.models import RATING_UNIT, STARTING_RATING, STARTING_SIGMA
from duels.rules.duel import Duel
from duels.rules.events import RatingChange
from ledger.projections import Row

# OpenSkill's own defaults, scaled from its 25.
_MODEL = PlackettLuce(
    mu=STARTING_RATING, sigma=STARTING_SIGMA, beta=STARTING_SIGMA / 2, tau=STARTING_SIGMA / 100
)


def changes(duel: Duel) -> tuple[RatingChange, ...]:
    """From the ratings as they stand now, which stay locked until the transaction ends."""
    locked = tallies.lock(duel.players)
    before = [_MODEL.rating(*_mu_and_sigma(locked[player])) for player in duel.players]
    ranks = [float(duel.winner not in (None, player)) for player in duel.players]
    after = _MODEL.rate([[_MODEL.rating(rating.mu, rating.sigma)] for rating in before], ranks=ranks)
    return tuple(
        RatingChange(
            player, round((new.mu - old.mu) * RATING_UNIT), round((new.sigma - old.sigma) * RATING_UNIT)
        )
        for player, old, [new] in zip(duel.players, before, after, strict=True)
    )


def _mu_and_sigma(tally: Row) -> tuple[float, float]:
    mu_change, sigma_change = tally["mu_change"], tally["sigma_change"]
    return STARTING_RATING + mu_change / RATING_UNIT, STARTING_SIGMA + sigma_change / RATING_UNIT
