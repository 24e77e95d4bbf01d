"""Operators overruling play: naming a winner or voiding duels, and undoing what depended on the result."""

from collections import defaultdict
from collections.abc import Collection

from duels.rules.events import Note
from duels.rules.refusals import Invalid, Refusal
from tournaments.rules import absence
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.desk import Desk
from tournaments.rules.match import Match, verdict
from tournaments.rules.tournament import UNDER_WAY, Status, Tournament

RULED_STATUSES: tuple[Status, ...] = (*UNDER_WAY, "finished")


def rule(desk: Desk, command: c.Rule) -> None:
    t = desk.state
    desk.require(*RULED_STATUSES, to="rule on a match")
    match = t.matches.get(command.match)
    if not match:
        raise Refusal("not_found", f"This tournament has no match {t.id}-{command.match}. Check the id.")
    _check_ruling(t, match, command.winner)
    is_same_result = match.winner == command.winner and match.is_draw == (command.winner is None)
    may_reinstate = any(t.entries[player].status == "absent" for player in match.no_shows)
    if match.decided_by and (may_reinstate or not is_same_result):
        _undo_what_depends_on(desk, match, command.note, command.cascade)
    desk.let_go_of_open_duel(match, command.note)
    desk.emit(e.MatchRuled(match.key, command.winner, command.note))
    absence.reinstate(desk)


def _check_ruling(t: Tournament, match: Match, winner: int | None) -> None:
    if len(match.seated) < 2:
        raise Refusal("wrong_status", "This match does not have two players, so there is nothing to rule on.")
    if winner is None:
        if t.stages[match.stage - 1].plan.is_knockout:
            raise Invalid({"winner": "A knockout match cannot be drawn. Name its winner."})
    elif winner not in match.seated:
        raise Invalid({"winner": "Name one of this match's two players."})
    elif not may_win(t, match, winner):
        raise Refusal("wrong_status", "That player is no longer in the tournament, so cannot win a match.")


def may_win(t: Tournament, match: Match, player: int) -> bool:
    """Someone who is out for two no-shows can be given one of those matches, which brings them back."""
    return t.is_in(player) or (t.entries[player].status == "absent" and player in match.no_shows)


def void(desk: Desk, command: c.Void) -> None:
    _void(desk, command.duels, command.note, command.cascade)


def declare_outage(desk: Desk, command: c.DeclareOutage) -> None:
    desk.emit(e.OutageDeclared(command.outage, command.note))
    _void(desk, command.duels, command.note, command.cascade)


def _void(desk: Desk, duels: Collection[str], note: Note, cascade: bool) -> None:
    t, doomed = desk.state, set(duels)
    # Latest first, so that a duel which is being voided anyway does not stand in the way of an earlier one.
    for key in [match.key for match in reversed(t.matches_given(doomed))]:
        match = t.matches[key]
        struck = [duel for duel in match.counting_duels if duel in doomed]
        was_decided_by_duels = match.decided_by != "ruling" and verdict(match, t.stages[match.stage - 1].plan)
        reopens = bool(struck and match.decided_by and was_decided_by_duels) and t.status != "cancelled"
        if reopens:
            _undo_what_depends_on(desk, match, note, cascade)
        desk.emit(*(e.DuelStruck(key, duel, note) for duel in struck))
        if reopens:
            desk.emit(e.MatchReopened(key))
    if t.is_under_way:
        absence.reinstate(desk)


def _undo_what_depends_on(desk: Desk, match: Match, note: Note, cascade: bool) -> None:
    t = desk.state
    fed = _fed_by(t, match)
    later_stages = [later for stage in t.stages[match.stage :] for later in t.matches_of(stage)]
    for later in [*(later for later, _ in fed), *later_stages]:
        if not cascade and _play_has_begun(desk, later):
            raise Refusal(
                "play_has_begun",
                f"Play has begun in match {t.id}-{later.key} ({later.title}), which depends on this result. "
                "To go ahead, ask to cascade, which voids that play too.",
            )
        desk.emit(*(e.DuelStruck(later.key, duel, note) for duel in later.counting_duels))
    if t.stages[match.stage - 1].is_closed:
        desk.emit(e.StageReopened(match.stage))
    for later, places in fed:
        if later.bracket == "final" and later.round == 2:  # whether a reset is needed is open again
            desk.emit(e.MatchRemoved(later.key))
        else:
            desk.emit(*(e.PlaceEmptied(later.key, place) for place in places))


def _fed_by(t: Tournament, match: Match) -> list[tuple[Match, list[int]]]:
    """The knockout places filled from this match, directly or through others."""
    unsure = [match]
    places: dict[str, list[int]] = defaultdict(list)
    for feeder in unsure:
        for later in t.matches_named(feeder.leads_to):
            for place, feed in enumerate(later.feeds):
                if feed and feed.match == feeder.key and place not in later.unfilled:
                    unsure += [] if later.key in places else [later]
                    places[later.key].append(place)
    return [(later, sorted(places[later.key])) for later in t.matches_named(places)]


def _play_has_begun(desk: Desk, match: Match) -> bool:
    return match.open_duel in desk.started_duels or any(r.scores != (None, None) for r in match.results)
