"""The levels of the house, each by the name of its account."""

from collections.abc import Callable

from duels.rules.game import Game, Move
from duels.rules.settings import Rules
from duels.strategy import bot, master

HouseLevel = Callable[[Game, Rules, float], Move]
HOUSE_LEVELS: dict[str, HouseLevel] = {"house": bot.choose, "house~master": master.choose}
