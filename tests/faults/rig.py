"""A site to break, and what must hold however it was broken."""

import json
import os
import sqlite3
import tempfile
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.faults.crowd import Crowd
from tests.faults.services import Postgres, Redis, give_to_postgres, small_disk
from tests.helpers import eventually
from tests.server import Site

# DATABASE_URL only chooses the kind of site. The servers that it and CELERY_BROKER_URL name are never used.
WITH_SERVICES = os.environ.get("DATABASE_URL", "").startswith("postgres")
needs_services = pytest.mark.skipif(not WITH_SERVICES, reason="Runs when DATABASE_URL is PostgreSQL.")
embedded_only = pytest.mark.skipif(WITH_SERVICES, reason="Runs when DATABASE_URL is not PostgreSQL.")
GAME_SECONDS = 3


class Rig:
    def __init__(self, on_small_disk=False):
        self._on_small_disk = on_small_disk
        self._crowds = []

    def __enter__(self):
        with ExitStack() as stack:
            # Not pytest's folder, which the user postgres may not enter.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="duels-faults-")))
            self.disk = stack.enter_context(small_disk(folder / "disk")) if self._on_small_disk else None
            self.site = site = Site(folder / "site")
            site.env |= {"DATABASE_URL": "", "CELERY_BROKER_URL": "", "DUELS_RATE_LIMITS": "off"}
            site.env["DUELS_GAME_SECONDS"] = str(GAME_SECONDS)
            if WITH_SERVICES:
                self.postgres = stack.enter_context(Postgres(folder))
                self.redis = stack.enter_context(Redis(folder))
                site.env |= {"DATABASE_URL": self.postgres.url, "CELERY_BROKER_URL": self.redis.url}
            stack.enter_context(site)
            if self.disk:
                self._move_to_disk()
            self.idler, *self.players = site.players("idler", "ada", "bob", "cy", "di", "ed", "flo")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _move_to_disk(self):
        if not WITH_SERVICES:
            (self.site.folder / "data").symlink_to(self.disk)
            return
        give_to_postgres(self.disk)
        database = self.site.env["DATABASE_URL"].rpartition("/")[2]
        with psycopg.connect(self.postgres.url, autocommit=True) as connection:
            connection.execute(f"CREATE TABLESPACE small LOCATION '{self.disk}'")
            connection.execute(f"ALTER DATABASE {database} SET TABLESPACE small")

    @contextmanager
    def losing_nothing(self, *urls):
        """The block is a fault, with people playing before, during and after it."""
        with self.admit(Crowd(urls or [self.site.url], self.players)) as crowd:
            crowd.plays_on()
            yield crowd
            crowd.plays_on()
        self.awaits_penalty(self.abandon_game())
        self.check_ledger()

    def admit(self, crowd):
        self._crowds.append(crowd)
        return crowd

    def check_ledger(self):
        # Each request was sent until it was answered, so the ledger may hold nothing more either.
        acknowledged = Counter(action for crowd in self._crowds for action in crowd.acknowledged)
        assert self._recorded_actions() == acknowledged
        report = self.site.duelctl("ledger", "verify")
        assert report["ok"]
        assert self.query("SELECT count(*) FROM ledger_stream") == [(report["streams"] + report["sealed"],)]

    def abandon_game(self):
        duel = self.idler.open()
        self.idler.start(duel)
        return duel

    def has_penalty(self, duel):
        game = self.idler.get(f"/duels/{duel}/games/idler")  # a read never ends a game
        return (game["end"], game["penalty"]) == ("timeout", 5_000)

    def awaits_penalty(self, duel):
        eventually(lambda: self.has_penalty(duel))

    def _recorded_actions(self):
        names = {player.name for player in self.players}
        usernames = dict(self.query("SELECT id, username FROM players_player"))
        rows = self.query("SELECT stream_id, data FROM ledger_event WHERE type = 'action_taken'")
        events = [(duel, json.loads(data)) for duel, data in rows]
        actions = [(duel, usernames[data["player"]], data["step"], data["action"]) for duel, data in events]
        return Counter(action for action in actions if action[1] in names)

    def query(self, statement):
        if WITH_SERVICES:
            connection = psycopg.connect(self.site.env["DATABASE_URL"])
        else:
            connection = sqlite3.connect(self.site.folder / "data" / "duels.sqlite3")
        with closing(connection):
            return connection.execute(statement).fetchall()
