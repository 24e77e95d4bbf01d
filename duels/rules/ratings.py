"""The arithmetic of a rating: Weng and Lin's Bayesian update for two players, as in OpenSkill.

It is done in decimals, whose `exp` and `sqrt` give the same digits on every machine, so that an audit can
expect the very same change. If it is ever altered, raise `VERSION` and keep this form for the older duels.
"""

from decimal import Context, Decimal, localcontext

from duels.rules.events import PlayerId, Rating, RatingChange

VERSION = 2  # version 1 is that of release 0.1.0, which recorded no inputs
UNIT = 1_000  # changes are in thousandths of a point, since the ledger has no floats
STARTING_RATING = 1_500
SIGMA_ORIGIN = 500  # version 1's starting deviation, from which every stored sigma is still an offset
STARTING_DEVIATION, LEAST_DEVIATION = 100, 30
LUCK = 250  # how far one game strays from its player's skill: OpenSkill's beta
DRIFT = 3  # how far skill may move between two duels: OpenSkill's tau

_ARITHMETIC = Context(prec=28)


def points(mu: int) -> int:
    """The rating that is shown, from the sum of a player's changes.

    >>> points(0), points(-13_142)
    (1500, 1487)
    """
    return round(STARTING_RATING + mu / UNIT)


def deviation(sigma: int) -> int:
    """In thousandths. Nobody is less known than a newcomer, and no void can make a rating certain.

    >>> deviation(0), deviation(-440_000), deviation(-600_000)
    (100000, 60000, 30000)
    """
    return max(LEAST_DEVIATION * UNIT, min(SIGMA_ORIGIN * UNIT + sigma, STARTING_DEVIATION * UNIT))


def changes(one: Rating, other: Rating, winner: PlayerId | None) -> tuple[RatingChange, RatingChange]:
    """What a result does to two ratings.

    >>> [change.mu for change in changes(Rating(1, 1, 0, 0), Rating(2, 1, 0, 0), winner=2)]
    [-13142, 13142]
    """
    with localcontext(_ARITHMETIC):
        return _change(one, other, winner), _change(other, one, winner)


def _change(mine: Rating, theirs: Rating, winner: PlayerId | None) -> RatingChange:
    variance = _variance(mine)
    spread = (variance + _variance(theirs) + 2 * (LUCK * UNIT) ** 2).sqrt()
    expected = 1 / (1 + ((theirs.mu - mine.mu) / spread).exp())
    scored = Decimal("0.5") if winner is None else Decimal(winner == mine.player)
    learned = variance / spread**2 * expected * (1 - expected)
    mu = round(variance / spread * (scored - expected))
    sigma = round((variance * (1 - learned)).sqrt()) - SIGMA_ORIGIN * UNIT
    return RatingChange(mine.player, mu, sigma - mine.sigma)


def _variance(rating: Rating) -> Decimal:
    return Decimal(deviation(rating.sigma) ** 2 + (DRIFT * UNIT) ** 2)
