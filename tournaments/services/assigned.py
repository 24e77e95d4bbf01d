"""The duels that a tournament's events assign to its matches. The writer calls this in their transaction."""

from collections.abc import Sequence

from django.conf import settings

from duels.players import accounts
from duels.rules import rater
from duels.rules.commands import Open
from duels.rules.span import Span
from duels.services import writer as duel_writer
from tournaments.rules import events
from tournaments.rules.tournament import Tournament
from tournaments.storage import answered


def open_duels(t: Tournament, decided: Sequence[events.Event]) -> None:
    """An arena's are open already."""
    keys = {event.duel: event.match for event in decided if isinstance(event, events.DuelAssigned)}
    if not keys:
        return
    if t.stage.plan.is_arena:
        answered.mark(list(keys))
        return
    matches = {match.key: match for match in t.matches_named(keys.values())}
    names = accounts.usernames(player for match in matches.values() for player in match.seated)
    rules = t.definition.duel_rules(settings.RULES)

    def opening(duel: str) -> Open:
        match = matches[keys[duel]]
        rated = t.definition.rated and rater.are_rated_together(map(names.kind, match.seated))
        closing = Span(match.closes_at, match.closes_at) if match.closes_at else None
        return Open(duel, rules, tuple(match.seated), rated=rated, tournament=t.id, closing=closing)

    duel_writer.create_many([opening(duel) for duel in keys])
