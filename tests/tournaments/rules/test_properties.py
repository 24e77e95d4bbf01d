"""Every format, under random results, draws, no-shows, withdrawals and rulings."""

from collections import Counter
from contextlib import suppress
from functools import partial, reduce
from itertools import product
from math import inf
from random import Random

import pytest

from duels.rules.refusals import Refusal
from tests.tournaments.rules import recount
from tests.tournaments.rules.hall import (
    BOTH_ABSENT,
    DOUBLE,
    DRAW,
    KNOCKOUT,
    LEAGUE,
    LOSE,
    NOTE,
    SWISS,
    WIN,
    Hall,
)
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules import standings
from tournaments.rules.tournament import evolve

ARENA, DATED = {"format": "arena", "duration_seconds": 60}, {"round_seconds": 15}
FORMATS = {
    "single": [KNOCKOUT | {"third_place": True}],
    "double": [DOUBLE],
    "double without reset": [DOUBLE | {"reset": False, "duels": 2, "scoring": "points"}],
    "groups": [LEAGUE | {"groups": 6}],
    "swiss": [SWISS | {"rounds": 6}],
    "groups, double": [LEAGUE | {"groups": 8, "advance": 2}, DOUBLE | {"break_seconds": 5}],
    "swiss, league, single": [
        SWISS | {"advance": 5},
        LEAGUE | {"advance": 2, "legs": 2},
        KNOCKOUT | {"duels": 3},
    ],
    "single, double, swiss": [KNOCKOUT | {"advance": 12}, DOUBLE | {"advance": 5}, SWISS],
}
# These are slower, having more duels, so they are tried with fewer sizes of field.
WITH_OPTIONS = {
    "dated single": [KNOCKOUT | DATED | {"third_place": True, "duels": 2, "final_duels": 3}],
    "dated double": [DOUBLE | DATED | {"final_duels": 2, "scoring": "points"}],
    "dated tiers": [
        LEAGUE | DATED | {"groups": 3, "grouping": "tiers", "duels": 3, "tiebreaks": ["sonneborn_berger"]}
    ],
    "dated swiss, single": [
        SWISS | DATED | {"duels": 2, "advance": 4, "tiebreaks": ["buchholz_cut", "head_to_head", "wins"]},
        KNOCKOUT | DATED | {"duels": 3},
    ],
    "tiers, single": [
        LEAGUE
        | {"groups": 3, "grouping": "tiers", "legs": 2, "advance": 2, "tiebreaks": ["wins", "buchholz"]},
        KNOCKOUT | {"final_duels": 3},
    ],
    "arena": [ARENA | {"tiebreaks": ["wins"]}],
    "arena, dated league": [ARENA | {"advance": 3}, LEAGUE | DATED | {"duels": 2}],
}
ALL = FORMATS | WITH_OPTIONS


def interfere(hall, rng):
    if not hall.matches():
        return
    match, player = rng.choice(hall.matches()), rng.choice([*hall.t.entries, 99])
    cascade = rng.random() < 0.5
    commands = [c.Withdraw(player, NOTE), c.Disqualify(player, NOTE), c.Enter((player,))]
    left = [p for p in hall.t.entries if not hall.t.is_in(p)]
    commands += [c.Reinstate(rng.choice(left), NOTE, cascade)] * 2 if left else []
    commands += [c.Rule(match.key, rng.choice([*match.players, None]), NOTE, cascade)] * 3
    commands += [c.Void((duel,), NOTE, cascade) for duel in match.duels]
    with suppress(Refusal):
        hall.do(rng.choice(commands))


def move_arena_on(hall, rng):
    """As the worker would. Some answers come after the end, and some from players who have since left."""
    if hall.t.stage.arena == "ended" and rng.random() < 0.4:
        hall.do(c.ClearArena())
    else:
        pairs = [tuple(rng.sample(hall.t.field, 2)) for _ in range(rng.randint(1, 3))]
        hall.do(c.AddAnswers(tuple(c.Answer(f"a{len(hall.events)}x{n}", p) for n, p in enumerate(pairs))))
        hall.wait(10)
        hall.do(c.EndArena())


def check_who_plays(hall):
    t, plan = hall.t, hall.t.stage.plan
    busy = [player for match in hall.matches(status="playing") for player in match.players]
    if not plan.is_arena:
        may_overlap = plan.round_seconds and not plan.is_knockout
        assert may_overlap or len(busy) == len(set(busy)), "someone is in two matches at once"
        assert all(map(t.is_in, busy)), "someone who withdrew is still playing"
    for match in hall.playing:
        wanted = t.stage.plan_of(match).duels - len(match.results) if plan.round_seconds else 1
        assert len(match.open_duels) == max(1, wanted), "a match has too few duels open, or too many"


def run(stages, players, rng, hall_type=Hall):
    hall, interferences = hall_type(players, *stages), rng.choice([0, 3, 12])
    weights = rng.choice([[10, 10, 3, 0, 0, 0], [10, 10, 3, 1, 1, 1], [2, 2, 2, 2, 2, 2]])
    for _ in range(5_000):
        if interferences and (hall.t.status == "finished" or rng.random() < 0.15):
            interferences -= 1
            interfere(hall, rng)
        elif hall.t.status == "finished":
            return hall
        elif hall.t.stage.arena in ("open", "ended") and rng.random() < 0.5:
            move_arena_on(hall, rng)
        elif hall.t.stage.plan.round_seconds and rng.random() < 0.2:
            hall.wait(10)  # so that some matches are late
        elif playing := [duel for match in hall.playing for duel in match.open_duels]:
            hall.started.add(rng.choice(playing))
            outcomes = [WIN, LOSE, DRAW, (None, 0), (0, None), BOTH_ABSENT]
            some = rng.sample(playing, rng.randint(1, len(playing)))
            hall.do(c.Record(tuple(c.DuelReport(duel, *rng.choices(outcomes, weights)) for duel in some)))
        else:
            hall.wait(5)
        check_who_plays(hall)
    raise AssertionError("it never ended")


class CheckedHall(Hall):
    """After each command, the kept standings are those that the matches give, on every page."""

    def do(self, command):
        events, t = super().do(command), self.t
        views = [(recount.table(t, s), partial(standings.table, t, s)) for s in t.stages]
        overall = recount.overall(t)
        views.append((overall, lambda part: [line for _, line in standings.overall(t, part)]))
        for expected, read in views:
            assert read(slice(None)) == expected
            for start in range(len(expected) + 1):
                assert read(slice(start, start + 2)) == expected[start : start + 2]
        assert [standings.overall_position(t, line.player) for line in overall] == list(range(len(overall)))
        return events


@pytest.mark.slow
@pytest.mark.parametrize("format", ALL)
def test_the_kept_standings_are_what_the_matches_give(format):
    for players in range(2, 19 if format in FORMATS else 10):
        assert run(ALL[format], players, Random(f"{players} {format}"), CheckedHall).ranks


def check_places(hall):
    t, ranks = hall.t, hall.ranks
    assert [player for player, rank in ranks.items() if rank == 1] == [t.champion] * bool(t.champion)
    cheats = {player for player in ranks if t.entries[player].status == "disqualified"}
    assert set(list(ranks)[len(ranks) - len(cheats) :]) == cheats
    for player, rank in ranks.items():
        earned = 1 + sum(other < rank for other in ranks.values())
        assert rank == (len(ranks) if player in cheats else max(earned, t.best_place))
    last_table = [line for line in hall.table(len(t.stages)).values() if line.player not in cheats]
    assert [line.player for line in last_table] == list(ranks)[: len(last_table)]
    if t.stage.group_count < 2 and len(t.stages) == 1:
        assert all(line.rank == ranks[line.player] for line in last_table)


def check_results(hall, stage):
    """Each match that its duels decided, against the plain rule."""
    for match in hall.matches(stage=stage.number):
        plan, scores = stage.plan_of(match), [result.scores for result in match.results]
        if match.decided_by == "forfeit" and match.closes_at:
            assert not any(recount.scores_in(match, player) for player in match.no_shows)
        if match.decided_by in ("play", "seed"):
            assert all(recount.scores_in(match, player) for player in match.players)
            won = [(-inf if a is None else a, -inf if b is None else b) for a, b in scores[: plan.duels]]
            lead = sum((a > b) - (a < b) for a, b in won) if plan.scoring == "wins" else 0
            assert len(won) + abs(lead) > plan.duels or len(won) == plan.duels, "it was decided too soon"
            assert not lead or match.winner == match.players[lead < 0]


def check_swiss(hall, stage):
    met = Counter(frozenset(match.players) for match in hall.matches(stage=stage.number))
    assert max(met.values()) == 1, "a rematch or a second bye"


def check_double_elimination(hall, stage):
    matches = hall.matches(stage=stage.number)
    losses = Counter(match.loser for match in matches)
    left = {
        event.player for event in hall.events if isinstance(event, (e.PlayerWithdrew, e.PlayerDisqualified))
    }
    for player in set(stage.seeds) - left - {player for match in matches for player in match.no_shows}:
        if player == matches[-1].winner:
            assert losses[player] <= 1
        else:
            assert losses[player] == 2 or (not stage.plan.reset and matches[-1].loser == player)


@pytest.mark.parametrize(
    ("format", "players"), [*product(FORMATS, range(2, 41)), *product(WITH_OPTIONS, range(2, 18))]
)
def test_a_tournament_ends_soundly_whatever_happens(format, players):
    check_ending(run(ALL[format], players, Random(f"{format} {players}")))


def check_ending(hall):
    assert not hall.t.unfinished()
    assert not hall.playing
    assert sorted(hall.ranks) == sorted(hall.t.field)
    check_places(hall)
    for stage in hall.t.stages:
        check_results(hall, stage)
        if stage.plan.format == "swiss":
            check_swiss(hall, stage)
        if stage.plan.format == "double_elimination":
            check_double_elimination(hall, stage)
    codec = TOURNAMENTS.codec
    replayed = reduce(evolve, (codec.decode(*codec.encode(event)) for event in hall.events), None)
    assert replayed == hall.t
