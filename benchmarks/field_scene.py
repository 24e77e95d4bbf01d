"""Setting the scene for `benchmarks.field`: a field of players, and its tournaments."""

import gc
import time
from datetime import timedelta
from functools import reduce
from random import Random

from django.db import connection
from django.utils import timezone

from duels.models import Duel
from duels.players import accounts
from duels.players.models import Player
from duels.rules.events import Note
from duels.rules.game import Move
from duels.services import games
from ledger import store
from ledger.locks import writing
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands, director, events
from tournaments.rules.definition import MAX_GROUP
from tournaments.rules.parsing import parse
from tournaments.rules.tournament import evolve
from tournaments.services import entries, progress, rulings, setup

DAY_SECONDS = 24 * 60 * 60
PREFIX = "entrant"


def usernames(size):
    return [f"{PREFIX}{number}" for number in range(size)]


def entrants():
    return Player.objects.filter(username__startswith=PREFIX).order_by("id")


def open_duels(tournament):
    return Duel.objects.filter(status="active", tournament=tournament)


class Scene:
    """`announced` is the id of a tournament that takes entries, and `playing` that of one under way."""

    def __init__(self, format, size):
        self.size, self.rng = size, Random(1)
        self.announced = self.playing = None
        stages = [{"format": format}]
        if format == "round_robin":
            stages = [{"format": format, "groups": -(-size // MAX_GROUP), "advance": 1}, {"format": "swiss"}]
        self.fields = {"name": "Open", "stages": stages, "max_players": size, "start_seconds": DAY_SECONDS}

    def take_over(self, announced, playing):
        self.announced, self.playing = announced, playing

    def announce(self):
        check_in = {"starts_at": timezone.now() + timedelta(hours=2), "check_in_minutes": 180}
        self.announced = setup.create(fields=self.fields | check_in, by=None)
        return self.announced

    def fill(self):
        players = accounts.create_players(usernames=usernames(self.size))
        entries.enter(tournament_id=self.announced, players=players, by=None)

    def start(self):
        self.playing = self.announced
        setup.edit(tournament_id=self.playing, fields={"starts_at": None, "check_in_minutes": None}, by=None)
        setup.start(tournament_id=self.playing, by=None)
        self.work()

    def synthesise(self):
        """The seconds taken to play a Swiss in memory, and to pause it before its last round is paired."""
        gc.disable()  # it would walk millions of events again and again
        began, now, self.playing = time.perf_counter(), timezone.now(), store.new_id()
        self.history = [events.TournamentCreated(self.playing, now, parse(self.fields), None, None)]
        t = evolve(None, self.history[0])

        def do(command):
            nonlocal t
            decided = director.decide(t, command, now)
            t = reduce(evolve, decided, t)
            self.history += decided

        players = tuple(entrants().values_list("id", flat=True))
        do(commands.Enter(players, by_staff=True))
        do(commands.Start(players))
        for round in range(1, t.stage.rounds):
            duels = tuple(f"r{round:02}d{number:08}" for number in range(self.size // 2))
            do(commands.PairRound())
            do(commands.OpenDuels(duels))
            do(commands.Record(tuple(commands.DuelReport(duel, self._scores()) for duel in duels)))
        do(commands.Pause(Note("")))
        return time.perf_counter() - began

    def _scores(self):
        return tuple(self.rng.randrange(9_000, 11_000, 100) for _ in range(2))

    def store(self):
        with writing(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
                cursor.execute("SET LOCAL statement_timeout = 0")
            store.create(TOURNAMENTS, self.playing, self.history, timezone.now())
        self.history = None
        gc.enable()
        self.settle()
        return self.playing

    def resume(self):
        rulings.resume(tournament_id=self.playing, by=None)
        self.work()

    def work(self):
        while progress.step(self.playing):
            pass
        self.settle()

    def settle(self):
        """What PostgreSQL would soon do by itself, and might otherwise do during a timing."""
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SET statement_timeout = 0")
                cursor.execute("VACUUM ANALYZE")

    def end_a_duel(self):
        """Any open one. Its players stake different sums and leave, so it is seldom a draw."""
        duel = open_duels(self.playing).order_by("id").first()  # ids are random
        for stake, seat in zip((10, 250), duel.seats.select_related("player"), strict=True):
            games.start(duel_id=duel.id, player=seat.player)
            for move in (Move("deal", (stake, 0, 0)), Move("leave")):
                games.act(duel_id=duel.id, player=seat.player, move=move)
