"""An organiser's own tie-breaks, and a longer final."""

from random import Random

import pytest

from duels.rules.settings import Rules
from tests.tournaments.rules.hall import DOUBLE, DRAW, KNOCKOUT, LEAGUE, LOSE, SWISS, WIN, Hall
from tournaments.rules import tiebreaks
from tournaments.rules.duration import longest_seconds
from tournaments.rules.lines import halves_won

OF_THE_RESULTS = ["head_to_head", "wins", "buchholz", "buchholz_cut", "sonneborn_berger"]


def from_the_matches(hall, player):
    def points(of):
        return sum(halves_won(m, of) / 2 for m in hall.matches() if of in m.players)

    own = [m for m in hall.matches() if player in m.players]
    met = [(points(m.opponent_of(player)), halves_won(m, player) / 2) for m in own if None not in m.players]
    return points(player), {
        "head_to_head": sum(won for theirs, won in met if theirs == points(player)),
        "wins": sum(m.winner == player for m in own),
        "buchholz": sum(theirs for theirs, _ in met),
        "buchholz_cut": sum(sorted(theirs for theirs, _ in met)[1:]),
        "sonneborn_berger": sum(theirs * won for theirs, won in met),
    }


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("stage", [SWISS | {"rounds": 4}, LEAGUE], ids=["swiss", "round_robin"])
def test_the_table_follows_the_chosen_order(stage, seed):
    rng = Random(seed)
    chosen = rng.sample(OF_THE_RESULTS, 3)
    hall = Hall(rng.randint(7, 10), stage | {"tiebreaks": [*chosen, "seed"]})
    hall.play_out(lambda match: rng.choice([WIN, LOSE, DRAW]))
    hall.rule(match := rng.choice(hall.matches(decided_by="play")), rng.choice(match.players))
    keys = []
    for player in hall.table():
        points, expected = from_the_matches(hall, player)
        shown = tiebreaks.values(hall.t.stage.plan, hall.t.lines[1, player])
        assert list(shown.items()) == [*((name, expected[name]) for name in chosen), ("seed", player)]
        keys.append((-points, *(-expected[name] for name in chosen), player))
    assert keys == sorted(keys)


def test_average_score_and_seed_follow_whatever_is_chosen():
    plan = Hall(2, SWISS | {"tiebreaks": ["average_score", "wins"]}).t.stage.plan
    assert tiebreaks.of(plan) == ["average_score", "wins", "seed"]


@pytest.mark.parametrize(
    ("stage", "longer"),
    [(KNOCKOUT | {"third_place": True}, [("winners", 2)]), (DOUBLE, [("final", 1), ("final", 2)])],
)
def test_only_the_final_is_longer(stage, longer):
    hall = Hall(4, stage | {"final_duels": 3}).play_out(lambda match: LOSE)
    assert [(m.bracket, m.round) for m in hall.matches() if len(m.duels) > 1] == longer
    plain = longest_seconds(Hall(4, stage).t.definition, Rules(), 4)
    assert longest_seconds(hall.t.definition, Rules(), 4) == plain + len(longer) * 2 * 3_000
