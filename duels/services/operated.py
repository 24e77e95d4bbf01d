"""A duel within an operation: each command is decided by the rules, and its events are put into words."""

from functools import reduce

from duels import selectors, visibility
from duels.logbook import references
from duels.models import RATING_UNIT
from duels.players import mentions
from duels.rules import commands, referee
from duels.rules import events as e
from duels.rules.duel import Duel, evolve
from duels.rules.refusals import Refusal
from duels.services import seeds, uptime, writer
from duels.services.operations import Operation
from ledger import clock


class OperatedDuel:
    """Locked until the operation ends or, in a preview, a copy in memory."""

    def __init__(self, op: Operation, duel_id: str) -> None:
        self._op = op
        self._locked = None if op.is_preview else writer.lock(duel_id)
        self.state = self._locked.state if self._locked else selectors.state(duel_id)
        self._now = self._locked.now if self._locked else clock.now()
        if referee.is_overdue(self.state, self._now):
            self._end_overdue()
        op.concerns(self.state.players)

    def run(self, command: commands.Command) -> None:
        duel = self.state
        said = [line for event in self._apply(command) for line in _sentences(duel, event)]
        if said and visibility.may_know_of(self.state, viewer=None):
            self._op.say(*said)
            self._op.also_about += map(mentions.of, duel.players)
            self._op.also_about += [references.to("tournament", duel.tournament)] if duel.tournament else []

    def _end_overdue(self) -> None:
        known = uptime.of_duel(self.state, self._now)
        self._apply(commands.GiveBack(known.gaps))
        if known.leaves_in_doubt(self.state, self._now):
            raise Refusal("wrong_status", "A clock in this duel is running out. Try again in a few seconds.")
        self._apply(writer.overdue_command(self.state))

    def _apply(self, command: commands.Command) -> list[e.Event]:
        events = referee.decide(self.state, command, self._now, seeds.of(self.state))
        self.state = self._locked.run(command) if self._locked else reduce(evolve, events, self.state)
        return events


def _sentences(duel: Duel, event: e.Event) -> list[str]:
    """Only what anyone may know of a duel that is not over."""
    it, who = references.to("duel", duel.id), mentions.of
    match event:
        case e.StartWindowExtended():
            return [f"The start window of {it} runs until {references.to_time(event.window.until)}."]
        case e.GameExtended():
            return [f"{who(event.player)}'s game in {it} runs until {references.to_time(event.clock.until)}."]
        case e.DuelVoided():
            cards = "" if duel.is_over else " Its cards become public."
            return [f"The duel {it} is voided, and counts for nothing.{cards}"]
        case e.GameEnded():
            return [f"{who(event.player)}'s game is stopped."]
        case e.RatingReversed():
            changes = (f"{who(c.player)} {round(c.mu / RATING_UNIT):+}" for c in event.changes)
            return [f"The rating change of {it} is reversed: {', '.join(changes)}."]
        case e.RatingRefunded():
            return [
                f"{who(c.player)} gets back the {c.mu / RATING_UNIT:.1f} rating points lost in {it}."
                for c in event.changes
            ]
        case e.InvitationDeclined():
            return [f"{who(event.player)}'s invitation to {it} is declined."]
        case e.DuelCancelled():
            return [f"{it} is cancelled."]
        case e.CredentialsIssued():
            return [f"The duel {it} is not over, and will show that {who(event.player)} got new credentials."]
    return []
