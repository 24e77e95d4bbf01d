"""Setting the scene for `benchmarks.arena`: a busy arena, and the cost of `play` in it."""

from functools import reduce
from random import Random

from django.conf import settings
from django.test import Client

from benchmarks.field_scene import settle, usernames
from benchmarks.harness import timed
from duels.models import ArenaSeat
from duels.players import accounts, tokens
from duels.projections import DUELS
from duels.rules import commands, referee
from duels.rules.game import Move
from duels.rules.span import seconds_from
from duels.services import seeds
from duels.services import writer as duel_writer
from ledger import clock, store
from ledger.locks import writing
from tournaments import selectors
from tournaments.services import entries, progress, setup

MATCHES_EACH = 4
DUELS_PER_WRITE = 250
HOUR = 3_600


class Scene:
    def __init__(self, size):
        stage = {"format": "arena", "duration_seconds": HOUR}
        fields = {"name": "Arena", "stages": [stage], "max_players": size, "start_seconds": HOUR}
        self.id = setup.create(fields=fields, by=None)
        players = accounts.create_players(usernames=usernames(size))
        entries.enter(tournament_id=self.id, players=players, by=None)
        setup.start(tournament_id=self.id, by=None)
        self.work()
        with writing():
            self.tokens = {player.pk: tokens.issue(player) for player in players}
        self.client, self.chance = Client(headers={"Host": "localhost"}), Random(size)

    def fill(self):
        """The matches so far. Then half of the entrants start a first game, and the rest stand by."""
        players = list(self.tokens)
        half = len(players) // 2
        for _ in range(MATCHES_EACH):
            self.chance.shuffle(players)
            self.store(
                [(a, self.whole_duel(a, b)) for a, b in zip(players[:half], players[half:], strict=True)]
            )
            self.work()
        self.store([(player, [commands.Start(player)]) for player in players[:half]])
        self.standing_by, self.called = players[half:], []
        settle()

    def whole_duel(self, first, second):
        return [*self.game(first), commands.GiveArenaSeat(second, may_be_rated=False), *self.game(second)]

    def game(self, player):
        """One in two forfeits a stake, so that the table is not level."""
        moves = [*self.chance.choice([[], [Move("deal", (250, 0, 0))]]), Move("leave")]
        return [commands.Start(player), *(commands.Act(player, move) for move in moves)]

    def store(self, duels):
        """Each is its first player and its commands. The rules play them, and they are written in bulk."""
        with selectors.opened(self.id) as t:
            rules = t.definition.duel_rules(settings.RULES)
            terms = {"tournament": t.id, "closing": seconds_from(t.stage.ends_at, HOUR), "in_arena": True}
        for start in range(0, len(duels), DUELS_PER_WRITE):
            some, now = {store.new_id(): duel for duel in duels[start : start + DUELS_PER_WRITE]}, clock.now()
            with writing():
                streams = {}
                for id, seed in seeds.make_many(some).items():
                    first, steps = some[id]
                    events = referee.open_duel(commands.Open(id, rules, (first,), **terms), now, seed)
                    state = reduce(DUELS.evolve, events, None)
                    for command in steps:
                        decided = referee.decide(state, command, now, seed)
                        events, state = events + decided, reduce(DUELS.evolve, decided, state)
                    streams[id] = events
                    if state.is_over:
                        seeds.forget(id)
                store.create_many(DUELS, streams, now)

    def work(self):
        while progress.step(self.id):
            pass

    def end_first_games(self):
        playing = list(ArenaSeat.objects.filter(phase="to_play").values_list("duel_id", "player_id"))
        for start in range(0, len(playing), DUELS_PER_WRITE):
            with writing():
                for duel_id, player in playing[start : start + DUELS_PER_WRITE]:
                    duel = duel_writer.lock(duel_id)
                    duel.run(commands.Start(player))
                    duel.run(commands.Act(player, Move("leave")))
        settle()

    def new_duel(self):
        self.called.append(self.standing_by.pop())
        return self.play(self.called[-1], 201)

    def second_seat(self):
        return self.play(self.called.pop(), 200)

    def play(self, player, status):
        """The seconds that it took to give a new seat."""
        own, token = ArenaSeat.objects.filter(tournament=self.id, player=player), self.tokens[player]
        path, headers = f"/api/v1/tournaments/{self.id}/play", {"Authorization": f"Bearer {token}"}
        before = own.count()
        seconds, answer = timed(lambda: self.client.generic("POST", path, headers=headers))
        assert (answer.status_code, own.count()) == (status, before + 1), answer.content
        return seconds

    def free_tokens(self):
        """Of those who have no game to play."""
        busy = set(ArenaSeat.objects.filter(phase="to_play").values_list("player_id", flat=True))
        return [token for player, token in self.tokens.items() if player not in busy]
