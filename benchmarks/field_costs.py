"""The things that `benchmarks.field` compares. Each method that it times returns its seconds."""

import base64
from pathlib import Path

from django.db import connection
from django.test import Client
from django.urls import reverse

from benchmarks.field_scene import Scene, entrants
from benchmarks.harness import timed
from duels.players import accounts, tokens
from duels.web.live import reader
from duels.web.pagination import DEFAULT_LIMIT
from ledger.locks import reading
from tournaments import selectors
from tournaments.api.changes import TOURNAMENT
from tournaments.services import entries, progress


def browser(player=None):
    client = Client(headers={"Host": "localhost"})
    if player:
        client.force_login(player)
    return client


def cursor_at(position):
    return base64.urlsafe_b64encode(str(position).encode()).decode().rstrip("=")


class Costs(Scene):
    def __init__(self, format, size):
        super().__init__(format, size)
        self.anyone, self.sizes = browser(), {}

    def make_room(self, places):
        for player in entrants().reverse()[:places]:
            entries.withdraw(tournament_id=self.announced, player=player, by=player)
        newcomers = accounts.create_players(usernames=[f"newcomer{number}" for number in range(places)])
        self.to_enter, self.to_check_in = [tokens.issue(player) for player in newcomers], []

    def entry(self):
        self.to_check_in.append(self.to_enter.pop())
        return self._post("enter", self.to_check_in[-1])

    def check_in(self):
        return self._post("check-in", self.to_check_in.pop())

    def _post(self, verb, token):
        path, headers = f"/api/v1/tournaments/{self.announced}/{verb}", {"Authorization": f"Bearer {token}"}
        seconds, response = timed(lambda: self.anyone.generic("POST", path, headers=headers))
        assert response.status_code == 200, response.content
        return seconds

    def sign_in(self):
        self.api = f"/api/v1/tournaments/{self.playing}"
        middle = self.anyone.get(f"{self.api}/standings?limit=1&cursor={cursor_at(self.size // 2)}")
        self.player = browser(accounts.find(middle.json()["results"][0]["player"]))
        self.operator = browser(*accounts.create_players(usernames=["operator"], staff=True))
        with selectors.opened(self.playing) as t:
            self.match_count = t.match_count

    def result(self):
        self.end_a_duel()
        return self._record()

    def _record(self):
        seconds, did_something = timed(lambda: progress.step(self.playing))
        assert did_something
        return seconds

    def bytes_of_a_result(self):
        self.end_a_duel()
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                assert not is_busy
                self._record()
                return Path(f"{connection.settings_dict['NAME']}-wal").stat().st_size
            [before] = cursor.execute("SELECT pg_current_wal_insert_lsn()::text").fetchone()
            self._record()
            [grown] = cursor.execute("SELECT pg_current_wal_insert_lsn() - %s::pg_lsn", [before]).fetchone()
            return int(grown)

    def live_update(self):
        id = self.playing
        known = reader.read(TOURNAMENT, {id: reader.Reading()}, {id})
        self.result()

        def update():
            now = reader.read(TOURNAMENT, known, set())
            with reading():
                assert TOURNAMENT.parts.changed(id, known[id].stamp, now[id].stamp)

        return timed(update)[0]

    def standings(self):
        return self._get("standings", self.anyone, f"{self.api}/standings")

    def matches(self):
        return self._get("matches", self.anyone, f"{self.api}/matches")

    def last_standings(self):
        cursor = cursor_at(max(0, self.size - DEFAULT_LIMIT))
        return self._get("last standings", self.anyone, f"{self.api}/standings?cursor={cursor}")

    def last_matches(self):
        cursor = cursor_at(max(0, self.match_count - DEFAULT_LIMIT))
        return self._get("last matches", self.anyone, f"{self.api}/matches?cursor={cursor}")

    def page(self):
        return self._get("a visitor's", self.anyone, f"/tournaments/{self.playing}")

    def own_page(self):
        return self._get("a player's", self.player, f"/tournaments/{self.playing}")

    def admin_page(self):
        path = reverse("admin:tournaments_tournament_change", args=[self.playing])
        return self._get("the admin's", self.operator, path)

    def _get(self, name, client, path):
        self.result()
        seconds, response = timed(lambda: client.get(path))
        assert response.status_code == 200, (path, response.status_code)
        assert b'"results":[]' not in response.content, path
        self.sizes[name] = max(len(response.content), self.sizes.get(name, 0))
        return seconds

    def largest_page(self):
        return max((size, name) for name, size in self.sizes.items())
