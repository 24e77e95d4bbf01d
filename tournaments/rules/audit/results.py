"""Holding a tournament's matches against their duels' own ledgers."""

from collections.abc import Sequence
from datetime import datetime

from duels.rules.audit import Finding
from tournaments.rules import events as e
from tournaments.rules import match as match_rules
from tournaments.rules.audit.outcomes import Outcome, Outcomes
from tournaments.rules.match import Match
from tournaments.rules.tournament import Tournament, evolve

_DEFINING = (e.TournamentCreated, e.TournamentEdited, e.OptionsSet)


def first_false(history: Sequence[e.Event], outcomes: Outcomes) -> Finding | None:
    """The first result that is not the one in the duel's own ledger."""
    t, matches = None, {}
    for version, event in enumerate(history, start=1):
        if isinstance(event, _DEFINING):
            t = evolve(t, event)
        elif isinstance(event, e.DuelReported) and event.duel not in outcomes:
            return (
                version,
                f"Duel {event.duel!r} is reported, but its own ledger is missing or unfinished.",
            )
        elif isinstance(event, e.MatchMade):
            matches[event.match] = match_rules.made(event)
        elif t and isinstance(event, e.MatchEvent) and (match := matches.get(event.match)):
            if isinstance(event, e.DuelRecorded) and (problem := _misrecorded(t, match, event, outcomes)):
                return version, problem
            if isinstance(event, e.DuelStruck) and not _is_void(outcomes.get(event.duel)):
                return version, f"Duel {event.duel!r} is struck, but its own ledger does not void it."
            if not isinstance(event, e.MatchRemoved):
                matches[event.match] = match_rules.evolve(match, event)
    return None


def first_ignored(
    history: Sequence[e.Event], times: Sequence[datetime], outcomes: Outcomes
) -> Finding | None:
    """A void or a whole duel that it should know of. The duels may have been read later than it was."""
    struck = {event.duel for event in history if isinstance(event, e.DuelStruck)}
    for version, event in enumerate(history, start=1):
        if isinstance(event, e.DuelRecorded) and event.duel not in struck:
            voided_at = outcomes[event.duel].voided_at
            if voided_at and voided_at < times[-1]:
                return version, f"Duel {event.duel!r} still counts, but its own ledger voids it."
    assigned = {event.duel for event in history if isinstance(event, e.DuelAssigned)}
    is_cleared = any(isinstance(event, e.ArenaCleared) for event in history)
    for duel, outcome in outcomes.items():
        # In an arena, a duel can be voided before it has become a match.
        is_due = is_cleared and not _is_void(outcome) if outcome.in_arena else outcome.opened_at < times[-1]
        if is_due and duel not in assigned:
            return len(history), f"Duel {duel!r} was played for it, but no match has that duel."
    return None


def _is_void(outcome: Outcome | None) -> bool:
    return outcome is not None and outcome.reports[-1].scores is None


def _misrecorded(t: Tournament, match: Match, record: e.DuelRecorded, outcomes: Outcomes) -> str | None:
    outcome = outcomes.get(record.duel)
    if not outcome or not (scores := outcome.reports[0].scores):
        return f"Duel {record.duel!r} is recorded, but its own ledger has no result."
    if record.duel not in match.open_duels or (outcome.tournament, outcome.players) != (t.id, match.players):
        return f"Duel {record.duel!r} is recorded for a match that it was not played for."
    if scores != record.scores:
        return f"Duel {record.duel!r} is recorded as {record.scores}, but its own ledger gives {scores}."
    if t.definition.duel_rules(outcome.rules) != outcome.rules:
        return f"Duel {record.duel!r} was not played by the tournament's rules."
    return None
