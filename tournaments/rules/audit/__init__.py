"""Proving a tournament: ask the rules again about each command, and expect the same events.

`outcomes` has what the duels' own ledgers say. `commands` works out what was asked, `deciding` asks it again,
and `results` holds the matches against their duels.
"""

from collections.abc import Sequence
from datetime import datetime

from duels.rules.audit import Finding
from tournaments.rules import check_in
from tournaments.rules import events as e
from tournaments.rules.audit import deciding, results
from tournaments.rules.audit.outcomes import Outcomes
from tournaments.rules.state import Tournament

NOT_DECIDED_AGAIN = (
    "The draw, pairings, verdicts and tables of a tournament made by release 0.1.0, which did not record "
    "what they follow from."
)


def audit(history: Sequence[e.Event], times: Sequence[datetime], outcomes: Outcomes) -> Finding | None:
    """The first event that the rules would not have produced."""
    if not any(isinstance(event, e.AlgorithmsChosen) for event in history):
        finding = check_in.audit(history, times)
    else:
        finding = deciding.first_difference(history, times, outcomes)
    last = finding[0] if finding else len(history)
    last += isinstance(history[last - 1], e.DuelReported)  # the result after it tells more of the fault
    false = results.first_false(history[:last], outcomes)
    return false or finding or results.first_ignored(history, times, outcomes)


def unchecked(t: Tournament) -> str | None:
    return None if t.algorithms else NOT_DECIDED_AGAIN
