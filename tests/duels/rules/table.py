"""Helpers that let a test of the rules read like the rule."""

from datetime import UTC, datetime, timedelta
from functools import reduce

from duels.rules import commands as c
from duels.rules import dealer, referee
from duels.rules import duel as duel_rules
from duels.rules import game as game_rules
from duels.rules.game import Game, Move
from duels.rules.legality import legal
from duels.rules.settings import Rules
from duels.rules.span import seconds_from

NOON = datetime(2027, 1, 8, 12, tzinfo=UTC)
RULES = Rules()
ADA, BOB, EVE = 1, 2, 3


class FixedDeal:
    def __init__(self, lanes):
        self.lanes = lanes

    def card(self, hand, lane, index):
        return self.lanes[hand - 1][lane][index]


class Solo:
    """One game on a given deal."""

    def __init__(self, deal, rules=RULES):
        self.deal, self.rules, self.events = deal, rules, []
        self.game = Game(ADA, seconds_from(NOON, rules.game_seconds), rules.starting_points)

    def act(self, action, bets=None):
        move = Move(action, tuple(bets) if bets else None)
        self._apply(dealer.decide(self.game, move, NOON, self.rules, self.deal))

    def time_out(self):
        self._apply(dealer.run_out(self.game, self.game.clock.until, self.rules))

    def _apply(self, events):
        self.events += events
        self.game = reduce(game_rules.evolve, events, self.game)


def dealt(*, box, dealer, bet=100, points=10_000):
    solo = Solo(FixedDeal([[dealer, box, ["2C"]]]), Rules(starting_points=points))
    solo.act("deal", [bet, 0, 0])
    return solo.game


def random_move(game, rng, rules=RULES):
    action = rng.choice([action for action in legal(game) if action != "leave"])
    if action != "deal":
        return Move("split" if "split" in legal(game) else action)
    bets, left = [0, 0, 0], game.points
    for box in rng.sample(range(3), rng.randint(1, 3)):
        if left >= 10:
            bets[box] = 10 * rng.randint(1, min(left, rules.max_bet) // 10)
            left -= bets[box]
    return Move("deal", tuple(bets))


class Table:
    """A whole duel with a clock, driven as the services drive it."""

    def __init__(self, players=(ADA,), seed=bytes(32), rules=RULES, **options):
        self.seed, self.now, self.duel, self.events, self.times = seed, NOON, None, [], []
        self._apply(referee.open_duel(c.Open("d", rules, players, **options), NOON, seed))

    def do(self, command):
        self.wait(0)
        events = referee.decide(self.duel, command, self.now, self.seed)
        self._apply(events)
        return events

    def act(self, player, action, bets=None, step=None):
        return self.do(c.Act(player, Move(action, bets), step))

    def wait(self, seconds, excused=False):
        self.now += timedelta(seconds=seconds)
        self._apply(referee.decide(self.duel, c.EndOverdue(excused), self.now, self.seed))

    def give_back(self, *gaps):
        events = referee.decide(self.duel, c.GiveBack(gaps), self.now, self.seed)
        self._apply(events)
        return events

    def play(self, player, rng):
        self.do(c.Start(player))
        while not (game := self.duel.game_of(player)).end:
            self.do(c.Act(player, random_move(game, rng)))
        return game

    def start_and_leave(self, player):
        self.do(c.Start(player))
        self.act(player, "leave")

    def _apply(self, events):
        self.events += events
        self.times += [self.now] * len(events)
        self.duel = reduce(duel_rules.evolve, events, self.duel)
