import statistics
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openskill.models import PlackettLuce

from duels.rules import ratings
from duels.rules.events import Rating
from tests.duels.rules import careers
from tests.duels.rules.table import ADA, BOB

MUS, SIGMAS = st.integers(-1_500_000, 1_500_000), st.integers(-470_000, -400_000)


@given(MUS, SIGMAS, MUS, SIGMAS, st.sampled_from([ADA, BOB, None]))
def test_the_arithmetic_agrees_with_openskill(mu, sigma, other_mu, other_sigma, winner):
    before = Rating(ADA, 1, mu, sigma), Rating(BOB, 1, other_mu, other_sigma)
    model = PlackettLuce(beta=250, tau=3, gamma=lambda *_: 1)
    teams = [[model.rating(1_500 + each.mu / 1_000, 500 + each.sigma / 1_000)] for each in before]
    after = model.rate(teams, ranks=[float(winner == BOB), float(winner == ADA)])
    for old, change, [new] in zip(before, ratings.changes(*before, winner), after, strict=True):
        assert 1_500 + (old.mu + change.mu) / 1_000 == pytest.approx(new.mu, abs=0.001)
        assert 500 + (old.sigma + change.sigma) / 1_000 == pytest.approx(new.sigma, abs=0.001)


@pytest.mark.parametrize("sigma", [0, -16_000, -300_000, 50_000])
def test_a_wide_deviation_from_the_first_release_counts_as_a_newcomers(sigma):
    change, _ = ratings.changes(Rating(ADA, 1, 0, sigma), Rating(BOB, 1, 0, 0), winner=ADA)
    assert (change.mu, ratings.deviation(sigma + change.sigma)) == (13_142, 99_178)


def test_equal_players_stay_near_where_they_began():
    strays = list(careers.strays_of_equals(300, draws=0, rng=Random(1)))
    assert statistics.fmean(stray <= 150 for stray in strays) >= 0.95


@pytest.mark.slow
def test_a_better_player_comes_out_ahead():
    rng = Random(1)
    pairs = [careers.better_and_average(draws=0, rng=rng) for _ in range(40)]
    assert statistics.fmean(better > average for better, average in pairs) >= 0.9
    assert statistics.fmean(better for better, _ in pairs) >= 1_550
