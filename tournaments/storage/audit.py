"""Auditing a stored tournament: its duels' outcomes are read from their events. Their heads may be wrong."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from operator import attrgetter

from duels import models as duels
from duels.projections import DUELS
from ledger.chain import BAD_DATA_ERRORS, Record
from ledger.kinds import Finding
from ledger.models import Event
from tournaments.rules import audit as rules
from tournaments.rules import events
from tournaments.rules.audit.outcomes import PLAY, Outcome, outcome_of

DUELS_PER_QUERY = 500
_PLAY_TYPES = frozenset(type for type, cls in DUELS.codec.classes.items() if issubclass(cls, PLAY))


def audit(history: Sequence[events.Event], times: Sequence[datetime]) -> Finding | None:
    created = history[0]
    assert isinstance(created, events.TournamentCreated)
    named = {event.duel for event in history if isinstance(event, events.DuelAssigned | events.DuelRecorded)}
    listed = duels.Duel.objects.filter(tournament=created.tournament).values_list("id", flat=True)
    outcomes = {
        duel: outcome
        for duel, outcome in _outcomes(sorted(named.union(listed)))
        if duel in named or outcome.tournament == created.tournament  # that list may be wrong too
    }
    return rules.audit(history, times, outcomes)


def readers_of(streams: Sequence[str]) -> set[str]:
    """The tournaments that any of these were played for."""
    played_for = duels.Duel.objects.filter(id__in=streams).values_list("tournament", flat=True)
    return set(filter(None, played_for))


def outcome_in(records: Sequence[Record]) -> Outcome | None:
    return outcome_of(
        (DUELS.codec.decode(type, data), version, datetime.fromisoformat(at), hash)
        for _, version, type, at, data, hash in records
        if type not in _PLAY_TYPES
    )


def _outcomes(ids: Sequence[str]) -> Iterator[tuple[str, Outcome]]:
    for start in range(0, len(ids), DUELS_PER_QUERY):
        rows = Event.objects.filter(stream_id__in=ids[start : start + DUELS_PER_QUERY])
        rows = rows.exclude(type__in=_PLAY_TYPES).order_by("stream_id", "version")
        for duel, records in groupby(
            map(Record._make, rows.values_list(*Record._fields)), attrgetter("stream")
        ):
            with suppress(*BAD_DATA_ERRORS):  # which the duel's own check reports
                if outcome := outcome_in(list(records)):
                    yield duel, outcome
