"""Setting the scene for `benchmarks.field`: a field of players, and its tournaments."""

import gc
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from benchmarks import field_history
from duels.models import Duel
from duels.players import accounts
from duels.players.models import Player
from duels.rules.game import Move
from duels.services import games
from ledger import store
from ledger.locks import allow_long_pauses, writing
from tournaments.projections import TOURNAMENTS
from tournaments.services import entries, progress, rulings, setup

PREFIX = "entrant"


def usernames(size):
    return [f"{PREFIX}{number}" for number in range(size)]


def entrants():
    return Player.objects.filter(username__startswith=PREFIX).order_by("id")


def open_duels(tournament):
    return Duel.objects.filter(status="active", tournament=tournament)


def settle():
    """What PostgreSQL would soon do by itself, and might otherwise do during a timing."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET statement_timeout = 0")
            cursor.execute("VACUUM ANALYZE")


class Scene:
    """`announced` is the id of a tournament that takes entries, and `playing` that of one under way."""

    def __init__(self, format, size):
        self.size, self.fields = size, field_history.definition(format, size)
        self.announced = self.playing = None

    def take_over(self, announced):
        self.announced, self.playing = announced, field_history.ID

    def announce(self):
        check_in = {"starts_at": timezone.now() + timedelta(hours=2), "check_in_minutes": 180}
        self.announced = setup.create(fields=self.fields | check_in, by=None)
        return self.announced

    def fill(self):
        accounts.create_players(usernames=["bystander"])  # so that the ids are as they are beside a server
        players = accounts.create_players(usernames=usernames(self.size))
        entries.enter(tournament_id=self.announced, players=players, by=None)

    def start(self):
        self.playing = self.announced
        setup.edit(tournament_id=self.playing, fields={"starts_at": None, "check_in_minutes": None}, by=None)
        setup.start(tournament_id=self.playing, by=None)
        self.work()

    def store_swiss(self, file=None):
        assert tuple(entrants().values_list("id", flat=True)) == field_history.player_ids(self.size)
        gc.disable()  # it would walk millions of events again and again
        history = field_history.load(file, self.size) if file else field_history.play(self.size)
        self.playing = field_history.ID
        with writing(), connection.cursor() as cursor:
            allow_long_pauses()
            if connection.vendor == "postgresql":
                cursor.execute("SET LOCAL statement_timeout = 0")
            store.create(TOURNAMENTS, self.playing, history, timezone.now())
        del history
        gc.enable()
        settle()

    def resume(self):
        rulings.resume(tournament_id=self.playing, by=None)
        self.work()

    def work(self):
        while progress.step(self.playing):
            pass
        settle()

    def end_a_duel(self):
        """Any open one. Its players stake different sums and leave, so it is seldom a draw."""
        duel = open_duels(self.playing).order_by("id").first()  # ids are random
        for stake, seat in zip((10, 250), duel.seats.select_related("player"), strict=True):
            games.start(duel_id=duel.id, player=seat.player)
            for move in (Move("deal", (stake, 0, 0)), Move("leave")):
                games.act(duel_id=duel.id, player=seat.player, move=move)
