"""Working out from a tournament's events what was asked of it.

A wrong guess cannot let a forgery pass: the rules must still produce the very same events from it.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice, takewhile
from typing import Any, TypeVar

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import commands as c
from tournaments.rules import draw, progress
from tournaments.rules import events as e
from tournaments.rules.audit.outcomes import Outcomes
from tournaments.rules.definition import MAX_DUELS_IN_A_MATCH
from tournaments.rules.dependents import CLOSED
from tournaments.rules.later_options import with_later_fields
from tournaments.rules.state import Tournament

Found = TypeVar("Found", bound=e.Event)

_REPLAYED = (progress.WAS_VOIDED, progress.HIT_BY_OUTAGE, progress.HIT_BY_PAUSE)
_RECORDING = (e.DuelReported, e.MatchScheduled, e.DuelRecorded, e.DuelStruck)
_OPENING = (e.SiteRulesRead, e.MatchScheduled, e.DuelAssigned)
_UNDOING = (e.DuelStruck, e.DuelReleased, e.PlaceEmptied, e.MatchRemoved, e.StageReopened)
_STARTING = (e.PlayerDropped, e.DrawRevealed, e.FieldRatingsRead, e.TournamentStarted)


class Reading:
    def __init__(self, history: Sequence[e.Event], times: Sequence[datetime], outcomes: Outcomes) -> None:
        self.history, self.times, self._outcomes = history, times, outcomes
        # Whether a duel is started matters only when its match lets go of it, which happens once.
        self.started_duels = {event.duel for event in history if isinstance(event, e.DuelReleased)}

    def banned(self, t: Tournament, index: int) -> set[PlayerId]:
        """Those who are withdrawn as a finished tournament reopens."""
        events = self._from(index)
        if t.status != "finished" or not any(isinstance(event, e.StageReopened) for event in events):
            return set()
        withdrawals: Iterator[Any] = takewhile(lambda event: isinstance(event, e.PlayerWithdrew), events)
        return {event.player for event in withdrawals if event.note.reason == CLOSED}

    def command_at(self, t: Tournament, index: int) -> c.Command | None:
        """The command whose first event this is."""
        return (
            self._of_play(t, index)
            or self._of_operators(index)
            or self._of_entries(index)
            or self._of_start(t, index)
        )

    def _of_play(self, t: Tournament, index: int) -> c.Command | None:
        match event := self.history[index]:
            case e.DuelReported() | e.DuelRecorded():
                return self._record(t, index)
            case e.DuelStruck() if event.note in _REPLAYED and event.note != t.cancellation:
                return self._record(t, index)
            case e.DuelStruck() if t.cancellation:
                return c.VoidLeftovers()
            case e.SiteRulesRead() | e.MatchScheduled() | e.DuelAssigned():
                return self._open_duels(t, index)
            case e.MatchMade() if t.stage.plan.is_arena:
                one, other = filter(None, event.players)
                duels = self._run(index, e.DuelAssigned, skip=2)  # after the match is called
                return c.AddAnswers(tuple(c.Answer(assigned.duel, (one, other)) for assigned in duels))
            case e.MatchMade() | e.StageClosed():
                return c.PairRound(tuple(made.players for made in self._run(index, e.MatchMade)))
            case e.ArenaExtended() | e.ArenaEnded():
                return c.EndArena(tuple(each.gap for each in self._run(index, e.ArenaExtended)))
            case e.ArenaCleared():
                return c.ClearArena()
        return None

    def _record(self, t: Tournament, index: int) -> c.Record:
        """Several in a row come to the same as one, if the earlier ones decided nothing."""
        versions, reports = {}, []
        for event in takewhile(lambda event: isinstance(event, _RECORDING), self._from(index)):
            if isinstance(event, e.DuelReported):
                versions[event.duel] = event.version
            elif isinstance(event, e.DuelRecorded | e.DuelStruck):
                note = event.note if isinstance(event, e.DuelStruck) else None
                if note not in (None, *_REPLAYED) or not (outcome := self._outcomes.get(event.duel)):
                    break
                report = outcome.report_at(versions.get(event.duel))
                is_hit = note == progress.HIT_BY_OUTAGE and outcome.has_clock_run_out
                is_hashed = t.algorithms or event.duel in versions
                reports.append(replace(report, hit_by_outage=is_hit, hash=report.hash if is_hashed else ""))
        return c.Record(tuple(reports))

    def _open_duels(self, t: Tournament, index: int) -> c.OpenDuels:
        """For one match. The rules want enough ids for any match, though they may take fewer."""
        event = self.history[index]
        site = event.rules if isinstance(event, e.SiteRulesRead) else t.site_rules
        ids: list[str] = []
        for later in self._from(index):
            if len(ids) == MAX_DUELS_IN_A_MATCH or not isinstance(later, _OPENING):
                break
            ids += [later.duel] if isinstance(later, e.DuelAssigned) else []
        if len(set(ids)) < len(ids) or any(duel in t.assignments for duel in ids):
            return c.OpenDuels(())
        return c.OpenDuels((*ids, *["?"] * MAX_DUELS_IN_A_MATCH), site, most_matches=1)

    def _of_operators(self, index: int) -> c.Command | None:
        """Each may cascade, since its events then show all that it undid."""
        event = self.history[index]
        if isinstance(event, _UNDOING):
            causes = (
                later for later in self._from(index) if isinstance(later, e.MatchRuled | e.PlayerPutBack)
            )
            event = next(causes, event)
        match event:
            case e.MatchRuled():
                return c.Rule(event.match, event.winner, event.note, cascade=True)
            case e.PlayerPutBack():
                return c.Reinstate(event.player, event.note, cascade=True)
            case e.VoidOrdered():
                return c.Void(event.duels, event.note, cascade=True)
            case e.OutageDeclared():
                voids = [void for void in self._run(index, e.VoidOrdered, skip=1) if void.note == event.note]
                return c.DeclareOutage(
                    event.outage, voids[0].duels if voids else (), event.note, cascade=True
                )
            case e.TournamentEdited():
                definition = event.definition
                for later in self._run(index, e.OptionsSet, skip=1):
                    definition = with_later_fields(definition, later.options, later.stages)
                return c.Edit(definition, event.note)
            case e.TournamentPaused():
                return c.Pause(event.note)
            case e.TournamentResumed():
                return c.Resume(event.note)
            case e.TournamentCancelled():
                return c.Cancel(event.note)
        return None

    def _of_entries(self, index: int) -> c.Command | None:
        """As if by staff, since the ledger holds neither entry codes nor the ratings of that moment."""
        match event := self.history[index]:
            case e.PlayerEntered() | e.PlayerWaitlisted():
                together = takewhile(lambda later: later.by == event.by, self._run(index, type(event)))
                return c.Enter(tuple(later.player for later in together), event.by, by_staff=True)
            case e.RosterCarriedOver():
                return c.CarryOver(event.source, event.divisions, event.waiting)
            case e.PlayerCheckedIn():
                return c.CheckIn(event.player, event.by, by_staff=True)
            case e.PlayerWithdrew():
                return c.Withdraw(event.player, event.note)
            case e.PlayerDisqualified():
                return c.Disqualify(event.player, event.note)
        return None

    def _of_start(self, t: Tournament, index: int) -> c.Command | None:
        event = self.history[index]
        if isinstance(event, e.CheckInExtended):
            return c.GiveBack((event.gap,))
        if isinstance(event, e.StartPostponed):
            return c.StartOnTime((), fell_in_outage=True)
        if not isinstance(event, (*_STARTING, e.PlayerMovedUp)):
            return None
        found: dict[type, Any] = {}
        for later in self._from(index):
            found.setdefault(type(later), later)
            if isinstance(later, e.StageOpened | e.TournamentCancelled):
                break
        if e.StageOpened not in found:
            return c.StartOnTime(())
        by = found[e.TournamentStarted].by
        if e.DrawRevealed not in found:
            return c.Start(found[e.StageOpened].seeds, by)
        ratings = dict(found[e.FieldRatingsRead].ratings) if e.FieldRatingsRead in found else {}
        drawn = c.Draw(bytes.fromhex(found[e.DrawRevealed].seed), ratings)
        return c.Start(draw.order(t, drawn), by, drawn)

    def _from(self, index: int) -> Iterator[e.Event]:
        """The events that can be of one command, since they have the same time."""
        for later in range(index, len(self.history)):
            if self.times[later] != self.times[index]:
                return
            yield self.history[later]

    def _run(self, index: int, type: type[Found], *, skip: int = 0) -> Iterator[Found]:
        for event in islice(self._from(index), skip, None):
            if not isinstance(event, type):
                return
            yield event
