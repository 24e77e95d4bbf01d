"""A tournament with one round to each fault, and what must hold through a fault."""

import time
from collections import defaultdict
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from duels.rules.gaps import HICCUP
from tests.faults.crowd import LeagueCrowd
from tests.helpers import eventually
from tests.hosts.cluster import PATIENCE_SECONDS
from tests.listener import Listener

DOWN = HICCUP + timedelta(seconds=1)  # a gap, and longer than the abandoned game's clock
SLACK = timedelta(seconds=2)  # for a host's reading of the database's clock
MATCHES = [3] * 10 + [1]  # in each round: six players meet twice, and the best two play a final
CUP = {
    "name": "Cup",
    "stages": [{"format": "round_robin", "legs": 2, "advance": 2}, {"format": "single_elimination"}],
    "start_seconds": 3_600,
    "rules": {"game_seconds": 3_600},
}


class PacedCrowd(LeagueCrowd):
    """It plays only so many `rounds`, so that the tournament lasts as long as the faults on any machine."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.rounds, self._duels = 0, defaultdict(set)

    def _play(self, player, duel, actions):
        if len(self._duels[player.name] | {duel}) <= self.rounds:
            self._duels[player.name].add(duel)
            super()._play(player, duel, actions)


class Trial:
    def __init__(self, cluster, crowd, cup, watcher):
        self._cluster, self._crowd, self._cup, self._watcher = cluster, crowd, cup, watcher
        self._streams = {}  # for each web process

    def plays_without(self, part):
        """The other host does all its work: the round is played and recorded, and the penalty lands."""
        with self._round(part) as game:
            self._awaits_round()
            self._awaits_penalty(game)

    def waits_for(self, part):
        """No gap is seen, so clocks run on, and what fell due is done afterwards."""
        with self._round(part) as game:
            time.sleep(DOWN.seconds)
        self._awaits_penalty(game)

    def stops_without(self, *parts):
        """Nobody can play, so a game that would have ended meanwhile gets all that time back."""
        failures = len(self._crowd.failures)
        with self._round(*parts) as game:
            since = datetime.now(UTC)
            time.sleep(DOWN.seconds)
            self._awaits(lambda: self._crowd.failures[failures:])
            down = datetime.now(UTC) - since
        assert self._awaits_penalty(game) - _deadline(game) >= down

    @contextmanager
    def _round(self, *parts):
        """Kills the parts in mid-round, just after a game is abandoned. They are down for the block."""
        cluster, crowd = self._cluster, self._crowd
        self._check_streams()
        actions = len(crowd.acknowledged)
        crowd.rounds += 1
        eventually(lambda: crowd.acknowledged[actions:], PATIENCE_SECONDS)
        game = cluster.idler.start(cluster.idler.open())
        for part in parts:
            part.kill()
        try:
            yield game
        finally:
            for part in parts:
                part.start()
        cluster.awaits_hosts()
        assert cluster.site.http.get("/healthz").status_code != 502  # for clocks are running again
        self._awaits_round()
        self._check_streams()

    def _awaits(self, probe):
        return self._crowd.awaits(probe, PATIENCE_SECONDS)

    def _awaits_round(self):
        path, played = f"/tournaments/{self._cup}/matches", sum(MATCHES[: self._crowd.rounds])
        self._awaits(lambda: sum(bool(m["winner"]) for m in self._watcher.all(path)) == played)

    def _awaits_penalty(self, game):
        """The deadline at which it ended. By this test's own clock, the penalty came no sooner."""
        cluster, duel = self._cluster, game["duel"]
        self._awaits(lambda: cluster.has_penalty(duel))
        deadline = _deadline(cluster.idler.get(f"/duels/{duel}/games/idler"))
        [(at,)] = cluster.query(
            f"SELECT at FROM ledger_event WHERE stream_id = '{duel}' AND type = 'clock_ran_out'"
        )
        assert _deadline(game) <= deadline <= datetime.fromisoformat(at) <= datetime.now(UTC) + SLACK
        self._watcher.post(f"/duels/{duel}/join")  # so that it ends: a player may have only ten unfinished
        self._watcher.start(duel)
        return deadline

    def _check_streams(self):
        """Each host's stream shows a change made on the other. It is opened anew only on a new process."""
        for one, other in self._cluster.each_way():
            if one.web.process not in self._streams:
                self._streams[one.web.process] = Listener(one.serving(self._watcher), "/me/live")
                self._streams[one.web.process].next("me")
            self._follows(self._streams[one.web.process], other.serving(self._watcher))

    def _follows(self, stream, player):
        duel = player.open()
        eventually(lambda: duel in stream.latest("me")["to_play"])
        player.post(f"/duels/{duel}/cancel")


def _deadline(game):
    return datetime.fromisoformat(game["deadline"])
