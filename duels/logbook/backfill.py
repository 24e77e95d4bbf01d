"""Fills the log of a site from release 0.1.0, which had none, with the decisions in its ledger.

A migration runs this, so it takes the models as they were then, and reads the events as plain JSON.
"""

import json
import secrets
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Any

from django.apps.registry import Apps

_DECISIONS = {
    "tournament_edited": ("Edit a tournament", "The definition is edited."),
    "tournament_paused": ("Pause a tournament", "The tournament is paused."),
    "tournament_resumed": ("Resume a tournament", "The tournament is resumed."),
    "tournament_cancelled": ("Cancel a tournament", "The tournament is cancelled."),
    "outage_declared": ("Declare an outage", "An outage is declared."),
    "player_entered": ("Enter players", "[player {player}] is entered."),
    "player_withdrew": ("Withdraw a player", "[player {player}] is withdrawn."),
    "player_disqualified": ("Disqualify a player", "[player {player}] is disqualified."),
    "match_ruled": ("Rule on a match", "Match {match} is decided by ruling."),
    "duel_voided": ("Void a duel", "The duel is voided."),
    "start_window_extended": ("Extend a clock", "The start window is extended by {seconds} seconds."),
}
_THE_SERVERS_REASONS = {
    "A clock ran out across an outage.",
    "A start window ran out across a pause.",
    "The match was decided without it.",
    "There were fewer than two players at the start.",
}


def backfill(apps: Apps) -> None:
    entries, subjects = (apps.get_model("logbook", name) for name in ("LogEntry", "LogSubject"))
    # The events of one decision share their time and stream.
    for (at, stream, type, by, reason), found in groupby(_decisions(apps), lambda event: event[:5]):
        (title, sentence), events = _DECISIONS[type], [event[5] for event in found]
        duel = apps.get_model("duels", "Duel").objects.filter(id=stream).first()
        kind = "duel" if duel else "tournament"
        entry = entries.objects.create(
            key=secrets.token_hex(16),
            at=datetime.fromisoformat(at),
            by_id=by,
            title=title,
            about=f"[{kind} {stream}]",
            what="\n".join(sentence.format(**data) for data in events),
            reason=reason,
        )
        players = (("player", data.get("player") or data.get("winner")) for data in events)
        concerned = {(kind, stream), ("tournament", duel and duel.tournament), *players}
        subjects.objects.bulk_create(subjects(kind=k, subject=id, entry=entry) for k, id in concerned if id)


def _decisions(apps: Apps) -> Iterator[tuple[str, str, str, int | None, str, dict[str, Any]]]:
    events = apps.get_model("ledger", "Event").objects.filter(type__in=_DECISIONS)
    in_order = events.order_by("at", "stream_id", "version").values_list("at", "stream_id", "type", "data")
    for at, stream, type, text in list(in_order):
        try:
            data = json.loads(text)
        except ValueError:
            continue  # `ledger verify` reports it
        note = data.get("note", data)
        by, reason = note.get("by"), note.get("reason", "")
        is_players_own = by is not None and by == data.get("player")
        if not is_players_own and reason not in _THE_SERVERS_REASONS:
            yield at, stream, type, by, reason, data
