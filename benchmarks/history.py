"""A long past for a site: finished duels, played by the rules and written in bulk. Import it after setup."""

import random
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from benchmarks.harness import sized
from duels import tallies
from duels.players import accounts
from duels.players.models import Player
from duels.projections import DUELS
from duels.rules import commands, referee
from duels.rules.card import total
from duels.rules.events import Rating
from duels.rules.game import Move
from duels.rules.legality import legal
from duels.rules.settings import Rules
from duels.rules.shoe import SEED_BYTES
from duels.services import examining, ratings
from ledger import chain, store
from ledger.locks import writing
from ledger.models import Stream

PLAYERS = sized(1_000, tiny=20)
DUELS_PER_WRITE = 200
RATED_SHARE = 0.7
HOUR, YEAR = timedelta(hours=1), timedelta(days=365)


def fill(events: int) -> int:
    """Adds whole duels until there are at least this many more events, and returns how many that took."""
    players, chance, added = _players(), random.Random(Stream.objects.count()), 0
    standing = ratings_of(players)
    while added < events:
        duels = []
        while added < events and len(duels) < DUELS_PER_WRITE:
            pair, now = tuple(chance.sample(players, 2)), timezone.now() - HOUR - YEAR * chance.random()
            opening = commands.Open(store.new_id(), Rules(), pair, rated=chance.random() < RATED_SHARE)
            duels.append(PlayedDuel(opening, now, standing, chance))
            added += len(duels[-1].records)
        write(duels)
    tallies.rebuild()
    examining.examine_all()  # or the worker would go through all of it while something else is measured
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # as autovacuum would have, on a site that grew this big
    return added


def ratings_of(players):
    with writing():
        return {rating.player: rating for player in players for rating in ratings.read([player])}


def _players():
    names = [f"veteran{number}" for number in range(PLAYERS)]
    veterans = Player.objects.filter(username__in=names).order_by("id")
    if not veterans.exists():
        accounts.create_players(usernames=names)
    return list(veterans.values_list("id", flat=True))


class PlayedDuel:
    """One duel, played to its end from the time given."""

    def __init__(self, opening, now, standing, chance):
        self.id, self.seed, self.now = opening.duel, chance.randbytes(SEED_BYTES), now
        self.state, self.records = None, []
        self.append(referee.open_duel(opening, self.now, self.seed))
        for player in opening.players:
            self.run(commands.Start(player))
            while game := self.state.running_game:
                self.run(commands.Act(player, _move(game, chance)))
        if referee.may_be_rated(self.state):
            self.rate(standing)

    def rate(self, standing):
        """From each player's next reading, which it then moves on."""
        before = tuple(standing[player] for player in self.state.players)
        self.run(commands.ReadRatings(before))
        self.append(referee.decide(self.state, commands.Assess(), self.now, self.seed))
        for old, change in zip(before, self.state.rating_changes, strict=True):
            standing[old.player] = Rating(
                old.player, old.step + 1, old.mu + change.mu, old.sigma + change.sigma
            )

    def run(self, command):
        self.now += timedelta(seconds=2)
        self.append(referee.decide(self.state, command, self.now, self.seed))

    def append(self, events):
        at = chain.timestamp(self.now)
        for event in events:
            self.state = DUELS.evolve(self.state, event)
            type, data = DUELS.codec.encode(event)
            fields = (self.id, len(self.records) + 1, type, at, data)
            previous = self.records[-1].hash if self.records else ""
            self.records.append(chain.Record(*fields, chain.digest(previous, *fields)))


def _move(game, chance):
    if game.phase == "betting":
        boxes = chance.randint(1, 3)
        return Move("deal", tuple(chance.choice((10, 50, 250)) if box < boxes else 0 for box in range(3)))
    if game.phase == "insurance":
        return Move(chance.choice(("insure", "decline")))
    allowed, points = legal(game), total(game.active_play.cards)
    if "split" in allowed and points < 20:
        return Move("split")
    if "double" in allowed and points in (10, 11):
        return Move("double")
    return Move("hit" if "hit" in allowed and points < 17 else "stand")


def write(duels):
    with writing():
        Stream.objects.bulk_create(store.head_row(DUELS, d.state, d.records[-1]) for d in duels)
        store.insert_records([record for duel in duels for record in duel.records])
        for projection in DUELS.projections:
            projection.write({}, {key: row for d in duels for key, row in projection.rows(d.state).items()})
