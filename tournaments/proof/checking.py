"""Proving a tournament from its file, with no server or database."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from msgspec import Struct

from duels.projections import DUELS
from ledger import receipts
from ledger.chain import Fault, Record
from ledger.kinds import require_sound
from ledger.receipts import Mark
from tournaments.projections import TOURNAMENTS
from tournaments.proof import decisions
from tournaments.proof.decisions import Decision
from tournaments.proof.reading import ProofFile
from tournaments.rules.audit import audit, deciding
from tournaments.rules.audit.outcomes import Outcome
from tournaments.rules.events import DuelStruck
from tournaments.rules.tournament import Tournament
from tournaments.storage.audit import outcome_in


class Proved(Struct):
    """`last` is the tournament's last event, whose hash stands for them all and for each duel that counts."""

    tournament: Tournament
    last: Mark
    duels: int
    events: int
    decided_again: int  # how many of the tournament's events, from the first
    decisions: list[Decision]
    names: dict[int, str]
    restored_at: list[datetime]


def prove(file: ProofFile, kept: Sequence[Mark] = ()) -> Proved:
    """Raises a Refusal for a file that is no proof, and a Fault for one that is not sound."""
    last, streams = receipts.mark_of(file.header.receipt), file.streams()
    records = next(streams, [])
    if not records or records[0].stream != last.stream:
        raise file.damaged("it does not begin with the tournament's events")
    history, times = TOURNAMENTS.decode(last.stream, records)
    TOURNAMENTS.fold(last.stream, history[:1])
    _require_kept(kept, records)
    events, end = len(records), Mark(last.stream, len(records), records[-1].hash)

    outcomes: dict[str, Outcome] = {}
    made: list[Decision] = []
    struck = {event.duel for event in history if isinstance(event, DuelStruck)}
    for records in streams:
        if records[0].stream in outcomes:
            raise file.damaged(f"it has duel {records[0].stream} twice")
        outcomes[records[0].stream] = _prove_duel(records, last.stream)
        _require_kept(kept, records)
        made += decisions.in_duel(records, struck)
        events += len(records)
    for mark in kept:
        if mark.stream != last.stream and mark.stream not in outcomes:
            raise Fault(mark.stream, None, "The receipt is for a ledger that this file does not have.")

    require_sound(last.stream, partial(audit, outcomes=outcomes), history, times)
    t = TOURNAMENTS.fold(last.stream, history)
    if end != last:  # only now, so that a forgery is named by its event
        raise Fault(last.stream, end.version, "The file's own receipt is not for this event, the last.")
    # Of one from release 0.1.0, as far as today's rules agree with that release's.
    difference = None if t.algorithms else deciding.first_difference(history, times, outcomes)
    decided_again = difference[0] - 1 if difference else len(history)
    made = sorted([*decisions.in_tournament(history, times), *made], key=lambda decision: decision.at)
    return Proved(t, last, len(outcomes), events, decided_again, made, file.names, file.header.restored_at)


def _prove_duel(records: Sequence[Record], tournament: str) -> Outcome:
    duel = DUELS.replay(records[0].stream, records)
    if not (outcome := outcome_in(records)):  # so the replay has not audited it
        raise Fault(duel.id, len(records), "The ledger stops before the duel is over, so it proves nothing.")
    if duel.tournament != tournament:
        raise Fault(duel.id, 1, "This duel is not one of the tournament's.")
    return outcome


def _require_kept(kept: Sequence[Mark], records: Sequence[Record]) -> None:
    for mark in kept:
        if mark.stream == records[0].stream:
            receipts.require_kept(mark, records)
