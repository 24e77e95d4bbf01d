"""A tournament driven by its pure rules alone. Players are their own seeds: 1, 2, 3 and so on."""

from datetime import timedelta
from functools import reduce
from itertools import count

from duels.rules.events import Note
from tests.duels.rules.table import NOON
from tournaments.rules import commands as c
from tournaments.rules import director, standings
from tournaments.rules import events as e
from tournaments.rules.parsing import parse
from tournaments.rules.tournament import evolve

WIN, LOSE, DRAW = (12_000, 9_000), (9_000, 12_000), (10_000, 10_000)
NOTE = Note("a dispute")
KNOCKOUT, DOUBLE = {"format": "single_elimination"}, {"format": "double_elimination"}
LEAGUE, SWISS = {"format": "round_robin"}, {"format": "swiss"}
BOTH_ABSENT = (None, None)


def better_seed_wins(match):
    return WIN if match.players[0] < match.players[1] else LOSE


def without(*absent):
    """Better seeds win, but these players never turn up."""
    return lambda match: tuple(
        None if player in absent else score
        for player, score in zip(match.players, better_seed_wins(match), strict=True)
    )


class Hall:
    def __init__(self, players, *stages, start=True, **fields):
        definition = parse({"name": "Cup", "stages": list(stages), **fields})
        self.now, self.events, self.t, self.started = NOON, [], None, set()
        self._ids = (f"d{number}" for number in count(1))
        self.create(e.TournamentCreated("t", NOON, definition, None, None))
        self.do(c.Enter(tuple(range(1, players + 1)), by_staff=True))
        if start:
            self.start()

    def create(self, created):
        self.apply([created, *e.options_set(created.definition)])

    def start(self):
        self.do(c.Start(tuple(self.t.field)))

    def apply(self, events):
        self.events += events
        self.t = reduce(evolve, events, self.t)
        return events

    def decide(self, command, started=frozenset()):
        return director.decide(self.t, command, self.now, started)

    def do(self, command):
        """A command, and then whatever the worker would do."""
        events = self.apply(self.decide(command, self.started))
        while self._work():
            pass
        return events

    def _work(self):
        ids = tuple(next(self._ids) for _ in range(9 + len(self.t.entries) // 2))
        commands = (c.PairRound(), c.OpenDuels(ids), c.VoidLeftovers())
        return sum(len(self.apply(self.decide(command))) for command in commands)

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)
        self.do(c.Record(()))

    @property
    def playing(self):
        return [match for match in self.t.matches.values() if match.open_duel]

    @property
    def pairs(self):
        return [match.players for match in self.playing]

    def match_of(self, player):
        [match] = [match for match in self.playing if player in match.players]
        return match

    def finish(self, match, scores, **facts):
        self.do(c.Record((c.DuelReport(match.open_duel, scores, **facts),)))
        return self.t.matches.get(match.key)

    def win(self, player):
        match = self.match_of(player)
        return self.finish(match, WIN if match.players[0] == player else LOSE)

    def rule(self, match, winner, cascade=False):
        return self.do(c.Rule(match.key, winner, NOTE, cascade))

    def void(self, duel, cascade=False):
        return self.do(c.Void((duel,), NOTE, cascade))

    def withdraw(self, player):
        self.do(c.Withdraw(player, NOTE))

    def disqualify(self, player):
        return self.do(c.Disqualify(player, NOTE))

    def reinstate(self, player, cascade=False):
        return self.do(c.Reinstate(player, NOTE, cascade))

    def play_round(self, scores=better_seed_wins):
        self.do(c.Record(tuple(c.DuelReport(match.open_duel, scores(match)) for match in self.playing)))

    def play_out(self, scores=better_seed_wins):
        while self.playing:
            self.play_round(scores)
        assert self.t.status == "finished"
        return self

    @property
    def ranks(self):
        return {line.player: line.rank for _, line in standings.overall(self.t)}

    def table(self, stage=1):
        return {line.player: line for line in standings.table(self.t, self.t.stages[stage - 1])}

    def matches(self, **where):
        return [m for m in self.t.matches.values() if all(getattr(m, k) == v for k, v in where.items())]
