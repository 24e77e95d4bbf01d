"""Players of real duels over HTTP, light enough to share two cores with the server that they measure."""

import asyncio
import time
from random import Random
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
import uvloop


class Connection:
    def __init__(self, url):
        self.address = urlsplit(url)

    async def connect(self):
        self.reader, self.writer = await asyncio.open_connection(self.address.hostname, self.address.port)

    async def post(self, token, path, body=None):
        """The answer, which must be a success."""
        content = msgspec.json.encode(body) if body else b""
        head = (
            f"POST /api/v1{path} HTTP/1.1\r\nHost: {self.address.netloc}\r\nAuthorization: Bearer {token}\r\n"
        )
        self.writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
        headers = await self.reader.readuntil(b"\r\n\r\n")
        length = int(headers.partition(b"content-length: ")[2].partition(b"\r")[0])
        answer = msgspec.json.decode(await self.reader.readexactly(length))
        assert headers.startswith(b"HTTP/1.1 20"), answer
        return answer


class Table(Connection):
    """Two players on one connection, who play duel after duel."""

    def __init__(self, url, tokens, rng):
        super().__init__(url)
        self.tokens, self.rng = tokens, rng
        self.requests = self._duels()
        self.answer = None

    def _duels(self):
        ada, bob = self.tokens
        while True:
            duel = (yield ada, "/duels", None)["id"]
            yield bob, f"/duels/{duel}/join", None
            for token in (ada, bob):
                game = yield token, f"/duels/{duel}/start", None
                while game["legal"]:
                    game = yield token, f"/duels/{duel}/actions", self._choose(game) | {"step": game["step"]}

    def _choose(self, game):
        if game["phase"] == "betting":
            return {"action": "deal", "bets": [self.rng.choice([50, 250]), self.rng.choice([0, 50]), 0]}
        hand = game["hands"][-1]
        if hand["active"] is None:
            return {"action": "decline"}
        return {"action": "hit" if hand["plays"][hand["active"]]["total"] < 17 else "stand"}

    async def send_next(self):
        """Whether it was an action."""
        token, path, body = self.requests.send(self.answer)
        self.answer = await self.post(token, path, body)
        return body is not None


def tables_for(url, players):
    tokens = [player.token for player in players]
    return [Table(url, pair, Random(pair[0])) for pair in zip(tokens[::2], tokens[1::2], strict=True)]


class Speed(NamedTuple):
    """Both are for a second. Requests are actions, and opening, joining and starting too."""

    actions: float
    requests: float


def flat_out(tables, seconds):
    """Each table sends its next request as soon as it has an answer."""

    async def play(table, end):
        were_actions = []
        while time.perf_counter() < end:
            were_actions.append(await table.send_next())
        return were_actions

    sent = _at_every_table(tables, seconds, play)
    return Speed(sum(sent) / seconds, len(sent) / seconds)


def paced(tables, seconds, requests_per_second):
    """The milliseconds that each request took, of any kind, from when it was due.

    They fall due at random, whether or not the last was answered. So a stall counts for all that it holds up.
    """

    async def play(table, end):
        due, waits = time.perf_counter(), []
        while (due := due + table.rng.expovariate(requests_per_second / len(tables))) < end:
            await asyncio.sleep(due - time.perf_counter())
            await table.send_next()
            waits.append(1_000 * (time.perf_counter() - due))
        return waits

    return _at_every_table(tables, seconds, play)


def _at_every_table(tables, seconds, play):
    async def everyone():
        await asyncio.gather(*(table.connect() for table in tables))
        end = time.perf_counter() + seconds
        results = await asyncio.gather(*(play(table, end) for table in tables))
        for table in tables:
            table.writer.close()
        return [each for result in results for each in result]

    return uvloop.run(everyone())
