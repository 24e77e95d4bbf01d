"""How long a tournament can last at most, so that an organiser can plan the evening."""

from duels.rules.duel import SEATS
from duels.rules.settings import Rules
from tournaments.rules.definition import Definition, StagePlan
from tournaments.rules.match import MAX_EXTRA_DUELS


def longest_seconds(
    definition: Definition, site: Rules, players: int, first_rounds: int | None = None
) -> int:
    """If everyone takes every second allowed and every knockout match needs all its extra duels.

    A league lasts as long as its calendar. Pauses, outages, rulings and extended windows come on top.
    `first_rounds` are those of a first stage that has opened, whose groups may differ in size.
    """
    rules = definition.duel_rules(site)
    seconds = 0
    for number, plan in enumerate(definition.stages, start=1):
        rounds = (first_rounds if number == 1 else None) or plan.format_rules.rounds(plan, players)
        breaks = max(0, rounds - 1) if number == 1 else rounds
        seconds += _of_play(plan, rules, rounds) + breaks * plan.break_seconds
        players = plan.advancing_from(players)
    return seconds


def _of_play(plan: StagePlan, rules: Rules, rounds: int) -> int:
    duel = SEATS * (rules.start_seconds + rules.game_seconds)
    if plan.duration_seconds:  # a duel that opens at the very end, and is answered as late as it can be
        return plan.duration_seconds + duel + rules.start_seconds
    if plan.round_seconds:
        return rounds * plan.round_seconds
    finals = min(rounds, 1 if plan.format_rules.is_one_tree else 1 + plan.reset)
    duels = rounds * (plan.duels + (MAX_EXTRA_DUELS if plan.is_knockout else 0))
    return duel * (duels + finals * ((plan.final_duels or plan.duels) - plan.duels))
