"""How long a tournament can last at most, so that an organiser can plan the evening."""

from duels.rules.duel import SEATS
from duels.rules.settings import Rules
from tournaments.rules.definition import Definition
from tournaments.rules.match import MAX_EXTRA_DUELS


def longest_seconds(definition: Definition, site: Rules, players: int) -> int:
    """If everyone takes every second allowed and every knockout match needs all its extra duels.

    Pauses, outages, rulings and extended windows come on top.
    """
    rules = definition.duel_rules(site)
    duel = SEATS * (rules.start_seconds + rules.game_seconds)
    seconds = 0
    for number, plan in enumerate(definition.stages, start=1):
        rounds = plan.format_rules.rounds(plan, players)
        duels = plan.duels + (MAX_EXTRA_DUELS if plan.is_knockout else 0)
        breaks = max(0, rounds - 1) if number == 1 else rounds
        seconds += rounds * duels * duel + breaks * plan.break_seconds
        players = plan.advancing_from(players)
    return seconds
