"""Every format, under random results, draws, no-shows, withdrawals and rulings."""

from collections import Counter
from contextlib import suppress
from functools import partial, reduce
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


def interfere(hall, rng):
    match, player = rng.choice(hall.matches()), rng.choice([*hall.t.entries, 99])
    cascade = rng.random() < 0.5
    commands = [c.Withdraw(player, NOTE), c.Disqualify(player, NOTE), c.Enter((player,))]
    left = [p for p in hall.t.entries if not hall.t.is_in(p)]
    commands += [c.Reinstate(rng.choice(left), NOTE, cascade)] * 2 if left else []
    commands += [c.Rule(match.key, rng.choice([*match.players, None]), NOTE, cascade)] * 3
    commands += [c.Void((duel,), NOTE, cascade) for duel in match.duels]
    with suppress(Refusal):
        hall.do(rng.choice(commands))


def run(stages, players, rng, hall_type=Hall):
    hall, interferences = hall_type(players, *stages), rng.choice([0, 3, 12])
    weights = rng.choice([[10, 10, 3, 0, 0, 0], [10, 10, 3, 1, 1, 1], [2, 2, 2, 2, 2, 2]])
    for _ in range(5_000):
        if interferences and (hall.t.status == "finished" or rng.random() < 0.15):
            interferences -= 1
            interfere(hall, rng)
        elif hall.t.status == "finished":
            return hall
        elif playing := hall.playing:
            hall.started.add(rng.choice(playing).open_duel)
            outcomes = [WIN, LOSE, DRAW, (None, 0), (0, None), BOTH_ABSENT]
            some = rng.sample(playing, rng.randint(1, len(playing)))
            hall.do(c.Record(tuple(c.DuelReport(m.open_duel, *rng.choices(outcomes, weights)) for m in some)))
        else:
            hall.wait(5)
        busy = [player for match in hall.matches(status="playing") for player in match.players]
        assert len(busy) == len(set(busy)), "someone is in two matches at once"
        assert all(map(hall.t.is_in, busy)), "someone who withdrew is still playing"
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


@pytest.mark.parametrize("format", FORMATS)
def test_the_kept_standings_are_what_the_matches_give(format):
    for players in range(2, 19):
        assert run(FORMATS[format], players, Random(f"{players} {format}"), CheckedHall).ranks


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


@pytest.mark.parametrize("players", range(2, 41))
@pytest.mark.parametrize("format", FORMATS)
def test_a_tournament_ends_soundly_whatever_happens(format, players):
    hall = run(FORMATS[format], players, Random(f"{format} {players}"))
    assert not hall.t.unfinished()
    assert not hall.playing
    assert sorted(hall.ranks) == sorted(hall.t.field)
    check_places(hall)
    for stage in hall.t.stages:
        if stage.plan.format == "swiss":
            check_swiss(hall, stage)
        if stage.plan.format == "double_elimination":
            check_double_elimination(hall, stage)
    codec = TOURNAMENTS.codec
    replayed = reduce(evolve, (codec.decode(*codec.encode(event)) for event in hall.events), None)
    assert replayed == hall.t
