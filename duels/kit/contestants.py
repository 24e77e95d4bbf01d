"""Who can play offline: a strategy file, or a level of the house."""

import random
from typing import Any, Protocol

import msgspec
import numpy as np

from duels import visibility
from duels.kit.strategy_file import StrategyFile
from duels.rules.duel import Duel
from duels.rules.game import Move
from duels.strategy.levels import HOUSE_LEVELS, HouseLevel


class Contestant(Protocol):
    def begin(self, luck: int) -> None:
        """Before each game. All its random choices follow from `luck`, a number of 32 bits."""

    def move(self, duel: Duel, player: int) -> Move: ...


def load(name: str, luck: int, move_seconds: int) -> Contestant:
    return _House(HOUSE_LEVELS[name]) if name in HOUSE_LEVELS else _File(name, luck, move_seconds)


def shown(duel: Duel, player: int) -> dict[str, Any]:
    """The player's Game as the API sends it, on a clock that stands still so that a run can be repeated."""
    game = visibility.show_game(duel, player, f"player-{player}", viewer=player)
    game.seconds_left = min(game.seconds_left, duel.rules.game_seconds)
    as_json: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(game))
    return as_json


class _House:
    def __init__(self, choose: HouseLevel) -> None:
        self._choose = choose

    def begin(self, luck: int) -> None:
        self._luck = luck / 2**32

    def move(self, duel: Duel, player: int) -> Move:
        game = duel.game_of(player)
        assert game
        return self._choose(game, duel.rules, self._luck)


class _File:
    def __init__(self, path: str, luck: int, move_seconds: int) -> None:
        self.begin(luck)  # a file may draw random numbers as it loads
        self._file = StrategyFile(path, move_seconds)

    def begin(self, luck: int) -> None:
        random.seed(luck)
        np.random.seed(luck)

    def move(self, duel: Duel, player: int) -> Move:
        return self._file.move(shown(duel, player))
