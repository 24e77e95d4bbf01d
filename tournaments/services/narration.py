"""A tournament's events in sentences, for a preview and for the operators' log."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from duels.logbook import references
from duels.players import mentions
from tournaments.rules import events as e
from tournaments.rules.match import Match
from tournaments.rules.match import evolve as evolve_match
from tournaments.rules.tournament import Tournament, evolve
from tournaments.services import descriptions

MAX_NAMED = 600  # players, for each type of event. The ledger has them all
NEXT_RUN_STAYS = (
    "If the next run has already taken its players from this one, it keeps them as they are. "
    "Until it starts, you can withdraw a player there, or move them with a roster."
)


def sentences(before: Tournament, events: Sequence[e.Event], after: Tournament) -> list[str]:
    """It folds the events into `before`, so give it a copy."""
    narrator, was_handed_on = _Narrator(before, after), before.status == "finished" and before.is_a_season
    said: list[str] = []
    named: Counter[type] = Counter()
    untold = 0
    for event in events:
        for sentence in narrator.tell(event):
            if named[type(event)] < MAX_NAMED:
                said.append(sentence)
                named[type(event)] += max(1, len(mentions.players_in(sentence)))
            else:
                untold += 1
        evolve(before, event)
    if was_handed_on and said:
        said.append(NEXT_RUN_STAYS)
    return said + ([f"More changes like these, not listed: {untold:,}."] if untold else [])


def rulings_that_stand(t: Tournament, voided_duel: str) -> list[str]:
    ruled = (match for match in t.matches_given([voided_duel]) if match.decided_by == "ruling")
    return [f"The ruling on the match {_match(match)} stands, so it is not played again." for match in ruled]


def _who(player: int | None) -> str:
    return "nobody" if player is None else mentions.of(player)


def _match(match: Match) -> str:
    return f"{' v '.join(map(_who, match.players))} ({match.title})"


def _of_new_draw(match: Match, event: e.PlaceEmptied | e.PlaceFilled) -> Iterator[str]:
    """A first-round match changes one place at a time. Only the old pairing and the new one are told."""
    if isinstance(event, e.PlaceEmptied):
        players, verb = match.players, "no longer meets"
    else:
        players, verb = evolve_match(match, event).players, "meets"
    if all(players):
        yield f"{_who(players[0])} {verb} {_who(players[1])} ({match.title})."


class _Narrator:
    """`t` is the tournament just before the event that is being told."""

    def __init__(self, t: Tournament, after: Tournament) -> None:
        self.t, self.after = t, after

    def group_word(self, stage: int) -> str:
        return "division" if self.t.definition.stages[stage - 1].has_tiers else "group"

    def tell(self, event: e.Event) -> Iterator[str]:
        if isinstance(event, e.MatchMade):
            if event.round == 1 and not event.group and all(event.players):
                yield f"{' meets '.join(map(_who, event.players))}."
        elif isinstance(event, e.MatchEvent):
            if match := self.t.matches.get(event.match):
                yield from self._of_match(match, event)
        else:
            yield from self._of_entries(event)
            yield from self._of_tournament(event)

    def _of_match(self, match: Match, event: e.MatchEvent) -> Iterator[str]:
        match event:
            case e.MatchRuled() if event.winner is None:
                yield f"The match {_match(match)} is ruled a draw."
            case e.MatchRuled():
                yield f"{_who(event.winner)} wins by ruling ({match.title})."
            case e.MatchDecided() if event.winner is None and match.seated:
                yield f"The match {_match(match)} ends with no winner."
            case e.MatchDecided() if event.decided_by == "bye" and match.seated:
                yield f"{_who(event.winner)} has a bye ({match.title})."
            case e.MatchDecided() if match.seated:
                yield f"{_who(event.winner)} wins by {event.decided_by} ({match.title})."
            case e.DuelStruck() if self.t.status != "cancelled":  # a cancellation tells of them all at once
                duel = references.to("duel", event.duel)
                yield f"The duel {duel} ({match.title}) is voided{self._void_details(match, event.duel)}."
            case e.DuelReleased():
                duel = references.to("duel", event.duel)
                yield f"The duel {duel} ({match.title}) has begun, and runs on for the ratings alone."
            case e.MatchReopened():
                yield f"The match {_match(match)} is open again, and gets a fresh duel if it needs one."
            case e.MatchAnnulled():
                yield f"The match {_match(match)} counts for nothing, since an arena replays none."
            case e.MatchRemoved():
                yield f"The match {_match(match)} is removed."
            case e.PlaceEmptied() | e.PlaceFilled() if not any(match.feeds):
                yield from _of_new_draw(match, event)
            case e.PlaceEmptied() if match.players[event.place]:
                yield f"{_who(match.players[event.place])} is taken out of the next match ({match.title})."
            case e.PlaceFilled() if event.player:
                yield f"{_who(event.player)} goes on to the next match ({match.title})."

    def _void_details(self, match: Match, duel: str) -> str:
        if duel not in match.open_duels:
            return ", with its result and any rating change"
        later = self.after.matches.get(match.key)
        goes_on = later and later.players == match.players and not later.decided_by
        return ", and its match gets a fresh one" if goes_on else ""

    def _of_entries(self, event: e.Event) -> Iterator[str]:
        match event:
            case e.PlayerEntered():
                yield f"{_who(event.player)} is entered{self._entry_details(event.player)}."
            case e.PlayerWaitlisted():
                yield f"{_who(event.player)} goes on the waiting list."
            case e.PlayerMovedUp():
                yield f"{_who(event.player)} moves up from the waiting list."
            case e.PlayerGrouped():
                yield f"{_who(event.player)} is put in {self.group_word(1)} {event.group}."
            case e.PlayerCheckedIn():
                yield f"{_who(event.player)} is checked in."
            case e.PlayerSeeded():
                yield f"{_who(event.player)} is {self._seed(event.seed)}."
            case e.PlayerDropped():
                yield f"{_who(event.player)} has not checked in, and is dropped."
            case e.PlayerWithdrew():
                yield f"{_who(event.player)} is withdrawn."
            case e.PlayerDisqualified():
                yield f"{_who(event.player)} is disqualified, and cannot enter again."
            case e.PlayerFoundAbsent():
                yield f"{_who(event.player)} is withdrawn for two no-shows in a row."
            case e.PlayerReinstated() | e.PlayerPutBack():
                yield f"{_who(event.player)} is back in the tournament."
                yield from self._of_round_missed(event.player)

    def _of_round_missed(self, player: int) -> Iterator[str]:
        """A Swiss, which is the table that has no groups, pairs each round from those who are in."""
        t = self.t
        if not t.is_under_way or t.stage.plan.is_knockout or t.stage.plan.is_arena or t.stage.group_count:
            return
        own = t.matches_played_by(player, t.stage.number)
        for latest in t.last_matches(1) if t.line_of(player, t.stage.number) else ():
            if all(match.round < latest.round for match in own):
                yield f"Round {latest.round} was paired without {_who(player)}, who sits it out."

    def _entry_details(self, player: int) -> str:
        again = " again" if player in self.t.entries else ""
        if self.t.status != "open" and self.t.stage.plan.is_arena:
            return again
        if self.t.status != "open":
            return f"{again} for the next round" + ("" if self.t.line_of(player, 1) else ", seeded last")
        return again + (", and has yet to check in" if self.t.definition.check_in_minutes else "")

    def _seed(self, given: int | None) -> str:
        """Given seeds only put players in order, so a lone 7 starts as seed 1."""
        if not given:
            return "unseeded"
        if self.after.players > MAX_NAMED:  # to say more would take reading the whole field
            return f"given seed {given}"
        first, last = bisect_left(self._given_seeds, given) + 1, bisect_right(self._given_seeds, given)
        if first < last:
            return f"one of seeds {first} to {last}, since several players were given seed {given}"
        return f"seed {first}" + ("" if first == given else f" (given as {given})")

    @cached_property
    def _given_seeds(self) -> list[int]:
        return sorted(filter(None, (self.after.entries[player].seed for player in self.after.field)))

    def _of_tournament(self, event: e.Event) -> Iterator[str]:
        t = self.t
        match event:
            case e.TournamentEdited():
                yield from descriptions.changes(t.definition.as_fields(), event.definition.as_fields())
                yield descriptions.length(event.definition)
            case e.TournamentStarted() if t.definition.stages[0].is_arena:
                yield "The arena starts. Players can enter and play until it ends."
            case e.TournamentStarted():
                yield "The tournament starts. Its first duels open at once, and their start windows run."
                if t.definition.check_in_minutes and not all(t.entries[p].checked_in for p in t.field):
                    yield "Check-in has not opened yet, so those who have not checked in play too."
            case e.TournamentPaused():
                yield "No duel opens until you resume. Open ones go on, and a no-show meanwhile is replayed."
                yield from ["The dates in its calendar stay as they are."] if t.stage.starts_at else []
            case e.TournamentResumed():
                yield "The tournament goes on, and the duels that were held back open at once."
            case e.TournamentCancelled():
                yield "The tournament is cancelled, with no champion. This cannot be undone."
                yield from ["Every duel of it that is not over is voided."] if t.is_under_way else []
            case e.PlacesDecided():
                yield from self._of_new_places(event)
            case e.TournamentFinished():
                yield f"The tournament ends, with {_who(event.champion)} as champion."
            case e.StageOpened():
                yield f"Stage {event.stage} opens, with {len(event.seeds):,} players."
                for number, group in enumerate(event.groups, start=1):
                    yield f"{self.group_word(event.stage).title()} {number}: {', '.join(map(_who, group))}."
            case e.StageTimed() if seconds := t.stage.plan.round_seconds:
                yield f"Each of its {t.stage.rounds} rounds lasts {descriptions.lasting(seconds)}."
            case e.StageTimed() if seconds := t.stage.plan.duration_seconds:
                yield f"It lasts {descriptions.lasting(seconds)}."
            case e.StageReranked():
                yield f"Stage {event.stage} stays closed, and its table is ranked again."
            case e.StageReseeded():
                old, new = set(t.stage.seeds), set(event.seeds)
                yield from (
                    f"{_who(p)} no longer qualifies for stage {event.stage}." for p in sorted(old - new)
                )
                yield from (f"{_who(p)} qualifies for stage {event.stage}." for p in sorted(new - old))
            case e.StageReopened():
                later = ", and the stages after it are undone" if event.stage < len(t.stages) else ""
                yield f"Stage {event.stage} is open again{later}."
                yield from [f"{_who(t.champion)} is no longer the champion."] if t.champion else []

    def _of_new_places(self, event: e.PlacesDecided) -> Iterator[str]:
        for player in event.ranked_last:
            if player not in self.t.ranked_last:
                yield f"{_who(player)} is ranked last, and those who were below move up."
        if event.champion != self.t.champion:
            yield from [f"{_who(self.t.champion)} is no longer the champion."] if self.t.champion else []
            yield f"The tournament stays finished, with {_who(event.champion)} as champion."
