"""Playing a strategy file on a server, until stopped. All its state is on the server."""

import json
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any, NoReturn

import msgspec

from duels.kit.client import Client, Refused
from duels.kit.errors import KitError, StrategyError
from duels.kit.seeking import LOOK_SECONDS, Seeker
from duels.kit.strategy_file import StrategyFile, illegal
from duels.rules.game import Move

Game = dict[str, Any]
_ILLEGAL = ("illegal_action", "invalid_bet", "insufficient_points", "invalid_request")


def follow(client: Client) -> threading.Event:
    """An event that is set whenever the bot's live stream has news. The client is then the stream's."""
    news = threading.Event()

    def listen() -> None:
        with suppress(KitError):  # the runner meets the same error at its next look, and reports it
            for name in client.events("/me/live"):
                if name == "me":
                    news.set()

    threading.Thread(target=listen, daemon=True).start()
    return news


class Runner:
    def __init__(
        self,
        client: Client,
        strategy: StrategyFile,
        seeker: Seeker,
        *,
        say: Callable[[str], None],
        on_game_end: Callable[[Game], None],
    ) -> None:
        self._client, self._strategy, self._seeker = client, strategy, seeker
        self._say, self._on_game_end = say, on_game_end
        self._complaints: set[str] = set()
        self._undecided: set[str] = set()  # the duels in which its own game has ended

    def run(self, news: threading.Event) -> NoReturn:
        while True:
            news.clear()
            if not self.look():
                news.wait(LOOK_SECONDS)

    def look(self) -> bool:
        """Does all that waits for the bot, and says whether that included a game."""
        has_played = False
        with self._trying("read what waits for this bot"):
            me = self._client.get("/me")
            self._tell_results(me)
            for what, attempt in self._seeker.errands(me):
                with self._trying(what):
                    attempt()
            for duel in me["to_play"]:
                with self._trying(f"play duel {duel}"):
                    has_played |= self._play(duel)
        return has_played

    def _tell_results(self, me: dict[str, Any]) -> None:
        for id in sorted(self._undecided.difference(me["waiting"])):
            if (duel := self._client.get(f"/duels/{id}"))["status"] in ("finished", "cancelled"):
                self._undecided.remove(id)
                self._say(_result(duel, me["username"]))

    @contextmanager
    def _trying(self, what: str) -> Iterator[None]:
        """A refusal holds up nothing else. It is told once, though the next look may try again."""
        try:
            yield
        except Refused as refusal:
            if (complaint := f"Could not {what}: {refusal}") not in self._complaints:
                self._complaints.add(complaint)
                self._say(complaint)

    def _play(self, duel: str) -> bool:
        try:
            game = self._client.post(f"/duels/{duel}/start", {"client_seed": secrets.token_hex(16)})
        except Refused as refusal:
            if refusal.code == "not_your_turn":  # the opponent was quicker to start
                return False
            raise
        while game["legal"]:
            try:
                game = self._act(game, self._strategy.move(deepcopy(game)))  # it may change its copy
            except StrategyError as error:
                self._say(self._failure(game, error))
                # Running out of time would score the same, and keep the opponent waiting.
                game = self._act(game, Move("leave"))
        self._on_game_end(game)
        self._undecided.add(duel)
        return True

    def _act(self, game: Game, move: Move) -> Game:
        body = msgspec.to_builtins(move) | {"step": game["step"]}
        try:
            after: Game = self._client.post(f"/duels/{game['duel']}/actions", body)
        except Refused as refusal:
            if refusal.game:
                return refusal.game
            if refusal.code in _ILLEGAL:
                raise illegal(move, str(refusal)) from None
            raise
        return after

    def _failure(self, game: Game, error: StrategyError) -> str:
        where = f"duel {game['duel']}, at step {game['step']}, so the bot leaves that game"
        return f"{self._strategy.path} failed in {where}. {error}\nIts game: {json.dumps(game)}"


def _result(duel: dict[str, Any], name: str) -> str:
    if not duel["result"]:
        return f"Duel {duel['id']} was cancelled."
    [opponent] = set(duel["players"]) - {name}
    verb = {name: "won against", opponent: "lost to"}.get(duel["result"]["winner"], "drew with")
    where = f", in tournament {duel['tournament']}" if duel["tournament"] else ""
    return f"Duel {duel['id']}: {verb} {opponent}{where} ({'rated' if duel['rated'] else 'unrated'})."
