"""Where losers drop to, and which rematches that rules out."""

from random import Random

import pytest

from tests.tournaments.rules.hall import DOUBLE, Hall
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats import double_elimination
from tournaments.rules.seeding import knockout_rounds


def rematches(hall):
    """Those before the losers' final, each with its losers' round."""
    met = {frozenset(match.players) for match in hall.matches(bracket="winners", decided_by="play")}
    losers = hall.matches(bracket="losers")[:-1]
    return [(match.round, match.players) for match in losers if frozenset(match.players) in met]


def early_matches(players, winner):
    """The pairs that meet before the losers' final, by the wiring alone, which is quick at any size."""
    _, *matches = double_elimination.lay_out(1, StagePlan("double_elimination"), range(1, players + 1))
    results = {}
    for made in matches[:-2]:
        pair = [results[feed.match][feed.takes] for feed in made.feeds] if made.feeds[0] else made.players
        seated = [player for player in pair if player]
        won = winner(seated) if seated else None
        results[made.match] = {"winner": won, "loser": next((p for p in seated if p != won), None)}
        if len(seated) == 2:
            yield made, frozenset(seated)


def test_sixteen_have_no_rematch_before_the_losers_final():
    assert rematches(Hall(16, DOUBLE).play_out()) == []


def test_if_better_seeds_win_no_size_has_a_rematch_before_the_losers_final():
    for players in [*range(3, 131), 256, 300, 512, 1_000, 2_048, 4_096]:
        pairs = [pair for _, pair in early_matches(players, min)]
        assert len(pairs) == len(set(pairs)) == 2 * players - 4, players


@pytest.mark.parametrize(("players", "first"), [(8, 3), (16, 4), (32, 5), (64, 7), (128, 8)])
def test_whatever_the_results_no_rematch_comes_before_a_late_losers_round(players, first):
    rng, rounds = Random(players), set()
    for _ in range(150):
        met = set()
        for made, pair in early_matches(
            rng.choice([players, rng.randint(players // 2 + 1, players)]), rng.choice
        ):
            rounds |= {made.round} if pair in met else set()
            met.add(pair)
    assert min(rounds) == first < 2 * (knockout_rounds(players) - 1)


def test_upsets_can_force_a_rematch_in_a_field_of_eight():
    """1 beats 8 and loses to 4. If both then win, only they are left to play for the losers' final."""
    hall = Hall(8, DOUBLE)
    hall.play_round()
    for winner in (4, 2, 8, 6, 1, 8):
        hall.win(winner)
    assert sorted(hall.match_of(1).players) == [1, 8]


def test_a_bracket_that_was_laid_out_by_other_rules_is_played_as_its_ledger_has_it(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(double_elimination, "_crossed", lambda dropping, round: dropping[::-1])
        hall = Hall(16, DOUBLE)
    assert [(round, sorted(pair)) for round, pair in rematches(hall.play_out())] == [(4, [3, 6]), (4, [4, 5])]
