"""Playing a comparison's duels in memory, with the server's own rules."""

import hashlib
import json
import os
from collections import Counter
from contextlib import redirect_stdout
from datetime import UTC, datetime
from functools import reduce
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from duels.kit import contestants
from duels.kit.errors import StrategyError
from duels.kit.strategy_file import illegal
from duels.kit.tally import Tally
from duels.rules import commands, dealer, referee
from duels.rules.duel import Duel, evolve
from duels.rules.game import Move
from duels.rules.game import evolve as evolve_game
from duels.rules.refusals import Refusal
from duels.rules.settings import Rules
from duels.rules.shoe import Deal, SeededDeal

Pair = tuple[int, int]  # two players, who are numbered from 1 in the order of `Plan.names`
_NOW = datetime(2100, 1, 1, tzinfo=UTC)  # fixed, and late enough for no deadline to have passed


class Plan(Struct, frozen=True):
    names: tuple[str, ...]
    duels: int
    seed: int
    rules: Rules
    move_seconds: int

    def name_of(self, player: int) -> str:
        return self.names[player - 1]

    def derive(self, *purpose: object) -> bytes:
        """By a hash, so that a duel's id and a strategy's luck say nothing of the cards."""
        return hashlib.sha256(repr((self.seed, *purpose)).encode()).digest()

    def luck(self, *purpose: object) -> int:
        return int.from_bytes(self.derive("luck", *purpose)[:4])


class Step(NamedTuple):
    """What a strategy was shown, and what it did. At the end of its game there is no `move`."""

    strategy: str
    game: dict[str, Any]
    move: Move | None


class FailedDuel(StrategyError):
    def __init__(self, message: str, number: int) -> None:
        super().__init__(message, number)  # both, so that it can be pickled
        self.message, self.number = message, number


def play(plan: Plan, pair: Pair, numbers: range) -> Tally:
    """For the first of the pair."""
    table = _Table(plan, pair)
    winners = Counter(map(table.play, numbers))
    return Tally(wins=winners[pair[0]], draws=winners[None], losses=winners[pair[1]])


def replay(plan: Plan, pair: Pair, numbers: range) -> tuple[list[Step], str | None]:
    """The steps of the last duel, and why it failed if it did. The others only restore what files keep."""
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        table = _Table(plan, pair)
        for number in numbers[:-1]:
            table.play(number)
    table.steps = []
    try:
        table.play(numbers[-1])
    except FailedDuel as failure:
        return table.steps, failure.message
    return table.steps, None


class _Table:
    def __init__(self, plan: Plan, pair: Pair) -> None:
        self.plan, self.pair = plan, pair
        self.seats = {p: contestants.load(plan.name_of(p), plan.luck(p), plan.move_seconds) for p in pair}
        self.steps: list[Step] | None = None  # kept only for a replay

    def play(self, number: int) -> int | None:
        """The winner. The first of the pair goes first in the odd duels."""
        seed = self.plan.derive("cards", number)
        opening = commands.Open(
            self.plan.derive("id", self.pair, number).hex()[:16], self.plan.rules, self.pair
        )
        opened, *rest = referee.open_duel(opening, _NOW, seed)
        self.duel: Duel = reduce(evolve, rest, evolve(None, opened))
        deal = SeededDeal(seed, self.duel.client_seed)
        for player in self.pair if number % 2 else reversed(self.pair):
            start = referee.decide(self.duel, commands.Start(player), _NOW, seed)
            self.duel = reduce(evolve, start, self.duel)
            self.seats[player].begin(self.plan.luck(player, number))
            try:
                self._play_game(player, deal)
            except StrategyError as error:
                raise self._failure(number, player, error) from None
        return referee.winner(self.duel)

    def _play_game(self, player: int, deal: Deal) -> None:
        """Straight to the dealer: the referee adds only clocks and retries, and is slower."""
        *earlier, game = self.duel.games
        while not game.end:
            move = self.seats[player].move(self.duel, player)
            self._record(player, move)
            try:
                game = reduce(evolve_game, dealer.decide(game, move, _NOW, self.plan.rules, deal), game)
            except Refusal as refusal:
                raise illegal(move, refusal.detail) from None
            self.duel = replace(self.duel, games=(*earlier, game))
        self._record(player, None)

    def _record(self, player: int, move: Move | None) -> None:
        if self.steps is not None:
            self.steps.append(Step(self.plan.name_of(player), contestants.shown(self.duel, player), move))

    def _failure(self, number: int, player: int, error: StrategyError) -> FailedDuel:
        game = contestants.shown(self.duel, player)
        where = f"duel {number} ({game['duel']}), at step {game['step']}"
        message = f"{self.plan.name_of(player)} failed in {where}. {error}\nIts game: {json.dumps(game)}"
        return FailedDuel(message, number)
