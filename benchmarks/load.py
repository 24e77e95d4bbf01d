"""Players of real duels over HTTP, light enough to share two cores with the server that they measure."""

import asyncio
import time
from random import Random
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
        """Whether it was an action. Opening, joining and starting take time too, but are not counted."""
        token, path, body = self.requests.send(self.answer)
        self.answer = await self.post(token, path, body)
        return body is not None


def tables_for(url, players):
    tokens = [player.token for player in players]
    return [Table(url, pair, Random(pair[0])) for pair in zip(tokens[::2], tokens[1::2], strict=True)]


def run(tables, seconds, actions_per_second=None):
    """The milliseconds that each action took: flat out, or arriving at random at a given rate.

    At a given rate the time runs from when an action was due, but no earlier than the end of any opening,
    joining or starting before it. So a stall in one of those is not counted.
    """

    async def play(table, end):
        await table.connect()
        due, waits = time.perf_counter(), []
        while True:
            if actions_per_second:
                due += table.rng.expovariate(actions_per_second / len(tables))
                await asyncio.sleep(min(due, end) - time.perf_counter())
            else:
                due = time.perf_counter()
            if due >= end:
                break
            while not await table.send_next():
                due = max(due, time.perf_counter())
            waits.append(1_000 * (time.perf_counter() - due))
        table.writer.close()
        return waits

    async def everyone():
        end = time.perf_counter() + seconds
        return [wait for waits in await asyncio.gather(*(play(t, end) for t in tables)) for wait in waits]

    return uvloop.run(everyone())
