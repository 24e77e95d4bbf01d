"""What depends on a result, and undoing no more than that when an operator changes it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from duels.rules.events import Note, PlayerId
from duels.rules.refusals import Refusal
from tournaments.rules import absence, places
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage, Tournament

CLOSED = "The account was closed."
Slots = list[PlayerId | None]  # a knockout's first round, from the top of the bracket down
Moves = dict[tuple[str, int], PlayerId | None]  # who is to take each match's place


@dataclass(frozen=True)
class Undoing:
    """One decision's terms. Without `cascade`, it is refused if play that it would undo has begun."""

    note: Note
    cascade: bool

    def change(self, desk: Desk, stage: int, change: Callable[[Desk], None]) -> None:
        """Make a change to a stage. A closed one opens again only if what followed it cannot stand."""
        if not (desk.state.stages[stage - 1].is_closed and self._change_while_closed(desk, stage, change)):
            self.reopen(desk, stage)
            change(desk)

    def reopen(self, desk: Desk, stage: int) -> None:
        """If it is closed. Every later stage goes."""
        t = desk.state
        if not t.stages[stage - 1].is_closed:
            return
        for match in [match for later in t.stages[stage:] for match in t.matches_of(later)]:
            self._strike(desk, match)
        desk.emit(e.StageReopened(stage))
        # A ban withdraws a player only from the tournaments that are unfinished at the time.
        banned = [p for p in sorted(desk.banned) if t.entries[p].status in ("entered", "absent")]
        desk.emit(*(e.PlayerWithdrew(player, Note(CLOSED, self.note.by)) for player in banned))

    def empty_places_fed_by(self, desk: Desk, match: Match) -> None:
        for later, fed in _fed_by(desk.state, match):
            self._strike(desk, later)
            if later.bracket == "final" and later.round == 2:  # whether a reset is needed is open again
                desk.emit(e.MatchRemoved(later.key))
            else:
                desk.emit(*(e.PlaceEmptied(later.key, place) for place in fed))

    def empty_place(self, desk: Desk, key: str, place: int) -> None:
        self._strike(desk, desk.state.matches[key])
        self.empty_places_fed_by(desk, desk.state.matches[key])
        desk.emit(e.PlaceEmptied(key, place))

    def _change_while_closed(self, desk: Desk, stage: int, change: Callable[[Desk], None]) -> bool:
        """Tries it on a copy first. False, with nothing done, if the stage has to open again."""
        t, went_on = desk.state, places.went_on(desk.state, stage)
        played = places.as_played(t, stage, went_on)
        trial = Desk(played, desk.now, desk.started_duels)
        change(trial)
        absence.reinstate(trial)
        # Matches are numbered in a run, so one can be removed only from the last stage.
        if _needs_more_play(played, trial.state) or (
            went_on and trial.state.match_count < played.match_count
        ):
            return False
        seeds = places.next_field(trial.state)
        if not went_on and seeds:
            return False
        is_the_same = not went_on or seeds == places.next_field(played)
        moves = {} if is_the_same else _moves(t, t.stages[stage], seeds)
        if moves is None:
            return False
        desk.emit(*trial.events)
        if moves:
            self._reseed(desk, stage + 1, seeds, moves)
        if went_on:
            places.rank_again(desk, stage)
        if t.status == "finished":
            places.finish(desk)
        return True

    def _reseed(self, desk: Desk, stage: int, seeds: Sequence[PlayerId], moves: Moves) -> None:
        self.reopen(desk, stage)
        for key, place in moves:
            self.empty_place(desk, key, place)
        desk.emit(e.StageReseeded(stage, tuple(seeds)))
        desk.emit(*(e.PlaceFilled(key, place, player) for (key, place), player in moves.items()))

    def _strike(self, desk: Desk, match: Match) -> None:
        is_played = any(result.scores != (None, None) for result in match.results)
        if not self.cascade and (is_played or not desk.started_duels.isdisjoint(match.open_duels)):
            raise Refusal(
                "play_has_begun",
                f"Play has begun in match {desk.state.id}-{match.key} ({match.title}), which depends on this "
                "result. To go ahead, ask to cascade, which voids that play too.",
            )
        desk.emit(*(e.DuelStruck(match.key, duel, self.note) for duel in match.counting_duels))


def _fed_by(t: Tournament, match: Match) -> list[tuple[Match, list[int]]]:
    """The knockout places filled from this match, directly or through others."""
    unsure = [match]
    fed: dict[str, list[int]] = defaultdict(list)
    for feeder in unsure:
        for later in t.matches_named(feeder.leads_to):
            for place, feed in enumerate(later.feeds):
                if feed and feed.match == feeder.key and place not in later.unfilled:
                    unsure += [] if later.key in fed else [later]
                    fed[later.key].append(place)
    return [(later, sorted(fed[later.key])) for later in t.matches_named(fed)]


def _needs_more_play(before: Tournament, after: Tournament) -> bool:
    format = after.stage.plan.format_rules
    if after.first_unfinished() or format.follow_up(after):
        return True
    # A Swiss that ran out of pairings was never complete, and stays closed.
    return format.is_complete(before) and not format.is_complete(after)


def _moves(t: Tournament, stage: Stage, seeds: Sequence[PlayerId]) -> Moves | None:
    """Who goes where for the stage to be as these seeds draw it, or None if it must be laid out afresh."""
    if len(seeds) != stage.size:
        return None
    layout = stage.plan.format_rules.lay_out(stage.number, stage.plan, seeds)
    wanted = [made for made in layout if isinstance(made, e.MatchMade) and not any(made.feeds)]
    drawn = t.matches_named(made.match for made in wanted)
    if not drawn:
        return None
    if not stage.plan.is_knockout:
        is_alike = {frozenset(m.players) for m in wanted} == {frozenset(m.players) for m in drawn}
        return {} if is_alike else None
    old = [player for match in drawn for player in match.players]
    new = _turned_toward(old, [player for made in wanted for player in made.players])
    return {(drawn[at // 2].key, at % 2): player for at, player in enumerate(new) if player != old[at]}


def _turned_toward(old: Slots, new: Slots) -> Slots:
    """Swapping the halves of a bracket, or of any part of it, changes nobody's way to the final.

    >>> _turned_toward([1, 4, 2, 3], [3, 2, 5, 1])
    [1, 5, 2, 3]
    """
    if len(new) < 2:
        return new
    half = len(new) // 2

    def kept(top: Slots, bottom: Slots) -> int:
        return len({*top} & {*old[:half]} - {None}) + len({*bottom} & {*old[half:]} - {None})

    top, bottom = max((new[:half], new[half:]), (new[half:], new[:half]), key=lambda halves: kept(*halves))
    return _turned_toward(old[:half], top) + _turned_toward(old[half:], bottom)
