"""Deciding a tournament again, command by command."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice, takewhile

from duels.rules.audit import Finding
from duels.rules.refusals import Refusal
from ledger.chain import BAD_DATA_ERRORS, canonical
from tournaments.rules import director, keyed
from tournaments.rules import events as e
from tournaments.rules.audit.commands import Reading
from tournaments.rules.audit.outcomes import Outcomes
from tournaments.rules.creation import ALGORITHMS
from tournaments.rules.desk import Desk
from tournaments.rules.tournament import Tournament, evolve

MAX_QUOTED = 300  # characters of an event, which may list the whole field
_CREATION = (e.OptionsSet, e.AlgorithmsChosen, e.DrawCommitted, e.SeasonLinked)


def first_difference(
    history: Sequence[e.Event], times: Sequence[datetime], outcomes: Outcomes
) -> Finding | None:
    t = evolve(None, history[0])
    t.entries, t.matches, t.lines = keyed.Indexed(), keyed.Indexed(), keyed.Indexed()
    index = 1
    for event in takewhile(lambda event: isinstance(event, _CREATION), islice(history, 1, None)):
        t, index = evolve(t, event), index + 1
    if t.algorithms and t.algorithms != ALGORITHMS:
        return index, f"This release does not know the algorithms {_quoted(t.algorithms)}. Try a later one."
    if t.algorithms and not t.draw_commitment:
        return index, "It commits to no seed for its draw."

    reading = Reading(history, times, outcomes)
    while index < len(history):
        try:
            expected = _decide_again(t, reading, index)
        except Refusal as refusal:
            return index + 1, f"The rules refuse this: {refusal.detail}"
        except BAD_DATA_ERRORS:
            expected = []
        if not expected:
            return index + 1, f"Nothing in the rules leads to {_quoted(history[index])}."
        now = times[index]
        for event in expected:
            if index == len(history) or times[index] != now:
                return index, f"This step ends here, but the rules go on with {_quoted(event)}."
            if not _is_same(history[index], event):
                return index + 1, _difference(history[index], event)
            index += 1
    return None


def _decide_again(t: Tournament, reading: Reading, index: int) -> list[e.Event]:
    """It folds the events into `t`."""
    event = reading.history[index]
    desk = Desk(t, reading.times[index], reading.started_duels, reading.banned(t, index), in_place=True)
    if isinstance(event, e.PlayerSeeded | e.PlayerGrouped):  # an organiser may give any
        desk.require("open", to="seed or group a player")
        desk.emit(event)
    elif command := reading.command_at(t, index):
        director.decide_at(desk, command)
    return desk.events


def _is_same(found: e.Event, expected: e.Event) -> bool:
    """A definition is read back in two events, and its later fields with lists for tuples."""
    if isinstance(found, e.TournamentEdited) and isinstance(expected, e.TournamentEdited):
        return found.as_stored() == expected.as_stored()
    if isinstance(found, e.OptionsSet):
        return canonical(found) == canonical(expected)
    return found == expected


def _difference(found: e.Event, expected: e.Event) -> str:
    """Of two tables or draws, only the first place at which they differ."""
    for field in ("table", "seeds"):
        pairs = zip(getattr(found, field, ()), getattr(expected, field, ()), strict=False)
        for place, (theirs, ours) in enumerate(pairs, start=1):
            if theirs != ours:
                where = f"At place {place:,} of its {field}"
                return f"{where}, the ledger has {_quoted(theirs)}, but the rules give {_quoted(ours)}."
    return f"The ledger has {_quoted(found)}, but the rules give {_quoted(expected)}."


def _quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}..."
