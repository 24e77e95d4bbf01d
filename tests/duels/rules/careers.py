"""Simulated players, whose results are drawn by lot and rated by the real rules. Also for a benchmark."""

from msgspec.structs import replace

from duels.rules import ratings
from duels.rules.events import Rating

CLUB = 10


class Club:
    """Newcomers who meet in rounds, paired at random. Player 0 wins `share` of their decided duels."""

    def __init__(self, draws, rng, share=0.5):
        self.draws, self.rng, self.share = draws, rng, share
        self.ratings = [Rating(player, 0, 0, 0) for player in range(CLUB)]

    def play_round(self):
        order = self.rng.sample(range(CLUB), CLUB)
        for one, other in map(sorted, zip(order[::2], order[1::2], strict=True)):
            winner = one if self.rng.random() < (self.share if one == 0 else 0.5) else other
            is_draw = self.rng.random() < self.draws
            for change in ratings.changes(
                self.ratings[one], self.ratings[other], None if is_draw else winner
            ):
                old = self.ratings[change.player]
                self.ratings[change.player] = replace(
                    old, mu=old.mu + change.mu, sigma=old.sigma + change.sigma
                )
        return [ratings.points(rating.mu) for rating in self.ratings]


def strays_of_equals(players, draws, rng):
    """For each, the furthest that they ever get from 1,500 in 100 duels."""
    for _ in range(players // CLUB):
        club = Club(draws, rng)
        for career in zip(*(club.play_round() for _ in range(100)), strict=True):
            yield max(abs(rating - 1_500) for rating in career)


def better_and_average(draws, rng):
    """The ratings after 200 duels of someone who wins 60%, and of someone in another club who wins 50%."""
    clubs = Club(draws, rng, share=0.6), Club(draws, rng)
    return tuple([club.play_round() for _ in range(200)][-1][0] for club in clubs)
