"""Clients that keep playing whatever happens, and remember what they were told."""

import itertools
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.helpers import eventually

PACE_SECONDS = 0.05
PATIENCE_SECONDS = 90
ACTIONS = {"betting": "deal", "insurance": "decline", "playing": "stand"}
LEAVING = {"betting": "leave"}


class Conflict(Exception):
    """A clock ran out during the fault, or a seat was taken by a request whose answer was lost."""


class Crowd:
    """A thread for each pair of players. Requests go to each of `urls` in turn."""

    def __init__(self, urls, players, verify=True):
        self.acknowledged = []  # (duel, username, step, action)
        self.failures = []  # 503, or "lost" for a request with no answer
        self._urls, self._verify = itertools.cycle(urls), verify
        self._pairs = list(zip(players[::2], players[1::2], strict=True))
        self._leaving = threading.Event()

    def __enter__(self):
        self._http = httpx.Client(timeout=PATIENCE_SECONDS, verify=self._verify, trust_env=False)
        self._threads = ThreadPoolExecutor(len(self._pairs))
        self._playing = [self._threads.submit(self._keep_playing, *pair) for pair in self._pairs]
        return self

    def __exit__(self, *_):
        self._leaving.set()
        self._threads.shutdown()
        self._http.close()
        self._raise_surprises()

    def plays_on(self):
        """Waits until each pair has had a few more actions acknowledged."""
        since = len(self.acknowledged)

        def have_all_acted():
            self._raise_surprises()
            counts = Counter(name for _, name, _, _ in self.acknowledged[since:])
            return all(counts[one.name] + counts[other.name] >= 3 for one, other in self._pairs)

        eventually(have_all_acted)

    def awaits(self, probe, seconds):
        """As `eventually`, but it fails as soon as a client does, and leaves the server time to work."""
        return eventually(lambda: self._raise_surprises() or probe() or time.sleep(0.2), seconds)

    def is_refused(self):
        """Waits for another 503."""
        since = len(self.failures)
        eventually(lambda: self._raise_surprises() or 503 in self.failures[since:])

    def _raise_surprises(self):
        for playing in self._playing:
            if playing.done():
                playing.result()

    def _keep_playing(self, opener, joiner):
        while not self._leaving.is_set():
            with suppress(Conflict):
                duel = self._post(opener, "/duels")["id"]
                self._post(joiner, f"/duels/{duel}/join")
                self._play(opener, duel)
                self._play(joiner, duel)

    def _play(self, player, duel, actions=ACTIONS):
        game = self._post(player, f"/duels/{duel}/start")
        while game["legal"] and not self._leaving.is_set():
            action, step = actions[game["phase"]], game["step"]
            body = {"action": action, "step": step, "bets": [10, 0, 0] if action == "deal" else None}
            game = self._post(player, f"/duels/{duel}/actions", body)
            self.acknowledged.append((duel, player.name, step, action))
            assert game["step"] == step + 1

    def _post(self, player, path, body=None):
        return _accepted(self._send(player, "POST", path, body))

    def _send(self, player, method, path, body=None):
        """The same request again and again, until the server says yes or no."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            time.sleep(PACE_SECONDS)
            try:
                answer = self._http.request(
                    method, f"{next(self._urls)}/api/v1{path}", json=body, headers=player.headers
                )
            except httpx.TransportError:
                self.failures.append("lost")
            else:
                if answer.status_code == 502:  # a proxy's word for no answer
                    self.failures.append("lost")
                elif answer.status_code == 503:
                    assert answer.headers["Retry-After"]
                    self.failures.append(503)
                else:
                    return answer
            time.sleep(4 * PACE_SECONDS)
        raise AssertionError(f"{path} was never answered.")


class LeagueCrowd(Crowd):
    """Each plays whatever they are given. Of two players, the one whose name sorts later always wins."""

    def _keep_playing(self, *pair):
        while not self._leaving.wait(0.5):
            for player in pair:
                for duel in self._get(player, "/me")["to_play"]:
                    with suppress(Conflict):  # the opponent started first
                        is_stronger = player.name == max(self._get(player, f"/duels/{duel}")["players"])
                        self._play(player, duel, ACTIONS if is_stronger else LEAVING)

    def _get(self, player, path):
        return _accepted(self._send(player, "GET", path))


class ArenaCrowd(Crowd):
    """Each asks for duel after duel, whether or not they are entered."""

    def __init__(self, urls, players, arena):
        super().__init__(urls, players)
        self.seats = set()  # (duel, username)
        self._path = f"/tournaments/{arena}/play"

    def _keep_playing(self, *pair):
        while not self._leaving.is_set():
            for player in pair:
                answer = self._send(player, "POST", self._path)
                if answer.status_code != 403:
                    with suppress(Conflict):
                        duel = _accepted(answer)["id"]
                        self.seats.add((duel, player.name))
                        self._play(player, duel)


def _accepted(answer):
    if answer.status_code == 409 and answer.json()["code"] not in ("stale_step", "illegal_action"):
        raise Conflict
    assert answer.is_success, answer.text
    return answer.json()
