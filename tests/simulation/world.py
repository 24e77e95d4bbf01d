"""One simulated site: its people, its clock, its workers, and the unreliable way to reach it."""

from collections import Counter
from contextlib import suppress
from datetime import timedelta
from functools import partial
from unittest.mock import patch

from django.utils import timezone

from duels.players import names
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.services import bots, clocks, uptime
from ledger import backlog
from tests.simulation import invariants
from tests.simulation.downtime import MAX_SLIP, Downtime
from tests.simulation.faults import Crash, LostAnswer
from tests.simulation.history import History
from tournaments.rules.formats import FORMATS
from tournaments.services import progress, schedules

PEOPLE, CREW = 8, 6
BEAT_SECONDS = 4
WORKERS = {
    "sweep": clocks.sweep,
    "schedules": schedules.make_due_tournaments,
    "tournaments": progress.move_all_on,
    "bots": bots.take_turns,
}


class World:
    def __init__(self, rng, clock, saboteur):
        self.rng, self.clock, self.saboteur = rng, clock, saboteur
        self.history, self.counts = History(), Counter()
        self.crash_chance = rng.choice([0.05, 0.15, 0.3])
        self.first_format = rng.randrange(len(FORMATS))
        self.sent, self.acknowledged = set(), set()  # actions, as (duel, player, step, move)
        self.echoes = []  # requests that may yet arrive again
        self.stopped_until, self.schedules = {}, []
        self.latest = timezone.now()
        self.is_web_up = True
        self.downtime = Downtime()
        self.players = {}
        self.people = [self._account(f"p{number}") for number in range(1, PEOPLE + 1)]
        self.operator = self._account("olga", is_staff=True)
        self.house = self._account(names.HOUSE, is_bot=True)
        for number in range(1, CREW + 1):
            self._account(f"{names.CREW}{number}", is_bot=True)

    def _account(self, name, **flags):
        """With a set id, since the database's own would depend on what ran before."""
        id = len(self.players) + 1
        self.players[id] = Player.objects.create(id=id, username=name, name_key=name, **flags)
        return self.players[id]

    def maybe(self, chance):
        return self.rng.random() < chance

    # Requests

    def ask(self, service, /, *, is_atomic=True, **arguments):
        """The answer, or None if it was refused. A client that gets neither asks again."""
        request = partial(self._send, partial(service, **arguments), is_atomic)
        if self.maybe(0.1):
            self.echoes.append(request)
        return request()

    def _send(self, call, is_atomic):
        while True:
            try:
                with self.saboteur.armed(self.crash_chance):
                    answer = call()
            except Crash as crash:
                self.counts[type(crash).__name__] += 1
                grown = invariants.check_news(self)
                if is_atomic and not isinstance(crash, LostAnswer):
                    assert not grown, f"a crash left half a transaction in {grown}"
                continue
            except Refusal as refusal:
                self.counts[refusal.code] += 1
                answer = None
            invariants.check_news(self)
            return answer

    def catch_up(self, catch_up, tournament_id):
        """What a request records before its own transaction is no part of that, so it is looked at apart."""
        try:
            catch_up(tournament_id)
        finally:
            with self.saboteur.paused():
                invariants.check_news(self)

    # Time

    def pass_time(self, seconds):
        """The web's pulse goes on meanwhile, if it is up, though seldom enough to lag behind."""
        while seconds > 0:
            self.beat()
            self.jump(min(seconds, BEAT_SECONDS))
            seconds -= BEAT_SECONDS

    def jump(self, seconds):
        self.clock.shift(timedelta(seconds=seconds))

    def beat(self):
        while self.is_web_up:
            with suppress(Crash), self.saboteur.armed(self.crash_chance):
                uptime.beat("web")
                self.downtime.saw("web")
                return

    def slip_back(self):
        self.latest = max(self.latest, timezone.now())
        self.clock.move_to(self.latest - MAX_SLIP * self.rng.random())

    # Workers

    def work(self):
        for name in self.rng.sample(list(WORKERS), len(WORKERS)):
            if self.stopped_until.get(name, timezone.now()) <= timezone.now():
                self.run_worker(name)

    def run_worker(self, name):
        if name == "bots":
            self.downtime.saw("bots")
        # Time moves as it works, so that no two deadlines tie and leave their order to the database.
        armed = self.saboteur.armed(self.crash_chance, partial(self.jump, 1e-5))
        # With tiny batches, a small tournament's steps leave backlogs as a huge one's would.
        with suppress(Crash), armed, patch.object(backlog, "ROWS_PER_BATCH", self.rng.choice([4, 750])):
            WORKERS[name]()
        invariants.check_news(self)
