"""The ledger as the simulation has seen it grow, folded apart from the heads and projections."""

from datetime import datetime

from duels.projections import DUELS
from ledger import sql
from tournaments.projections import TOURNAMENTS

# Plain SQL, since these run after every request.
HEADS = "SELECT kind, id, version FROM ledger_stream"
NEWS = """SELECT type, data, at, hash FROM ledger_event
    WHERE stream_id = ? AND version > ? AND version <= ? ORDER BY version"""


class History:
    def __init__(self):
        self.duels, self.tournaments, self.events, self.hashes = {}, {}, {}, {}

    def catch_up(self, on_event):
        """Calls `on_event(state before, event, time)` for each new one. Returns the streams that grew."""
        heads = sorted(sql.execute(HEADS))
        grown = [
            (kind, id, version) for kind, id, version in heads if version != len(self.events.get(id, ()))
        ]
        for name, id, version in grown:
            kind, states = (DUELS, self.duels) if name == DUELS.name else (TOURNAMENTS, self.tournaments)
            events = self.events.setdefault(id, [])
            for type, data, at, hash in sql.execute(NEWS, [id, len(events), version]):
                event = kind.codec.decode(type, data)
                on_event(states.get(id), event, datetime.fromisoformat(at))
                states[id] = kind.evolve(states.get(id), event)
                events.append(event)
                self.hashes[id] = hash
        return [id for _, id, _ in grown]

    def of_type(self, *types):
        return [event for events in self.events.values() for event in events if isinstance(event, types)]

    @property
    def live_duels(self):
        return [duel for duel in self.duels.values() if not duel.is_over]

    @property
    def live_tournaments(self):
        return [t for t in self.tournaments.values() if t.status not in ("finished", "cancelled")]
