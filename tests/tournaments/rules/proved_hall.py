"""A hall that keeps all that an audit needs: a committed draw, the times, and its duels' outcomes."""

from msgspec.structs import replace

from duels.rules.settings import Rules
from tests.tournaments.rules.hall import Hall
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands as c
from tournaments.rules import creation, draw
from tournaments.rules import events as e
from tournaments.rules.audit import audit
from tournaments.rules.audit.outcomes import Outcome

SEED = bytes(range(32))


class ProvedHall(Hall):
    def create(self, created):
        self.times, self.outcomes = [], {}
        self.apply(creation.first_events(created, SEED))

    def start(self):
        drawn = c.Draw(SEED, {player: player % 3 * 1000 for player in self.t.field})
        self.do(c.Start(draw.order(self.t, drawn), draw=drawn))

    def decide(self, command, started=frozenset()):
        if isinstance(command, c.Record):
            command = c.Record(
                tuple(replace(r, version=9, hash=f"hash of {r.duel}") for r in command.reports)
            )
            for report in command.reports:
                self._ended(report, clock_ran_out=report.hit_by_outage)
        return super().decide(command, started)

    def apply(self, events):
        for event in events:
            if isinstance(event, e.DuelStruck):
                self._ended(c.DuelReport(event.duel, None, version=10, hash="void"))
        self.times += [self.now] * len(events)
        return super().apply(events)

    def _ended(self, report, clock_ran_out=False):
        report, voided_at = replace(report, hit_by_outage=False), None if report.scores else self.now
        if known := self.outcomes.get(report.duel):
            self.outcomes[report.duel] = replace(known, reports=(*known.reports, report), voided_at=voided_at)
        else:
            players = self.t.matches[self.t.assignments[report.duel].match].players
            rules = self.t.definition.duel_rules(Rules())
            opening = ("t", players, rules, self.now, False)
            self.outcomes[report.duel] = Outcome(*opening, (report,), clock_ran_out, voided_at)

    @property
    def stored(self):
        return [TOURNAMENTS.codec.decode(*TOURNAMENTS.codec.encode(event)) for event in self.events]

    def audit(self, events=None):
        return audit(events or self.stored, self.times, self.outcomes)
