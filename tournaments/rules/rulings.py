"""Operators overruling play: naming a winner, voiding duels, and putting back a player who had left."""

from collections.abc import Collection
from functools import partial

from msgspec.structs import replace

from duels.rules.events import PlayerId
from duels.rules.refusals import Invalid, Refusal
from tournaments.rules import absence, standings
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.dependents import Undoing
from tournaments.rules.desk import Desk
from tournaments.rules.entries import NOT_CANCELLED, require_room
from tournaments.rules.match import Match, verdict
from tournaments.rules.tournament import UNDER_WAY, Status, Tournament

RULED_STATUSES: tuple[Status, ...] = (*UNDER_WAY, "finished")


def rule(desk: Desk, command: c.Rule) -> None:
    t, undoing = desk.state, Undoing(command.note, command.cascade)
    desk.require(*RULED_STATUSES, to="rule on a match")
    match = t.matches.get(command.match)
    if not match:
        raise Refusal("not_found", f"This tournament has no match {t.id}-{command.match}. Check the id.")
    _check_ruling(t, match, command.winner)
    is_same_result = match.winner == command.winner and match.is_draw == (command.winner is None)

    def overrule(desk: Desk) -> None:
        if not is_same_result:
            undoing.empty_places_fed_by(desk, match)
        desk.let_go_of_open_duel(match, command.note)
        desk.emit(e.MatchRuled(match.key, command.winner, command.note))

    if is_same_result and match.decided_by != "forfeit":
        overrule(desk)
    else:
        undoing.change(desk, match.stage, overrule)
    _reinstate_absentees(desk)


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
    is_excused = t.entries[player].status == "absent" and player in match.no_shows
    return is_excused or standings.may_win(t, player, match.stage)


def void(desk: Desk, command: c.Void) -> None:
    _void(desk, command.duels, Undoing(command.note, command.cascade))


def declare_outage(desk: Desk, command: c.DeclareOutage) -> None:
    desk.emit(e.OutageDeclared(command.outage, command.note))
    _void(desk, command.duels, Undoing(command.note, command.cascade))


def _void(desk: Desk, duels: Collection[str], undoing: Undoing) -> None:
    t, doomed = desk.state, set(duels)
    matches = t.matches_given(doomed)
    if counting := tuple(duel for match in matches for duel in match.counting_duels if duel in doomed):
        desk.emit(e.VoidOrdered(counting, undoing.note))
    # Latest first, so that a duel which is being voided anyway does not stand in the way of an earlier one.
    for key in [match.key for match in reversed(matches)]:
        match = t.matches[key]
        if struck := [duel for duel in match.counting_duels if duel in doomed]:
            _void_in_match(desk, match, struck, undoing)
    _reinstate_absentees(desk)


def _void_in_match(desk: Desk, match: Match, duels: Collection[str], undoing: Undoing) -> None:
    t, plan = desk.state, desk.state.stages[match.stage - 1].plan_of(match)
    if match.closes_at:  # an extra duel that was missed must not take a regular one's place
        duels = dict.fromkeys((*duels, *(r.duel for r in match.results[plan.duels :] if None in r.scores)))
    strikes = [e.DuelStruck(match.key, duel, undoing.note) for duel in duels]
    without = replace(match, results=tuple(result for result in match.results if result.duel not in duels))
    judge = partial(verdict, plan=plan, has_closed=match.decided_by == "seed")
    decided = match.decided_by not in (None, "ruling") and judge(match)
    if t.status == "cancelled":
        desk.emit(*strikes)
    elif decided and plan.is_arena:
        undoing.change(desk, match.stage, lambda desk: desk.emit(*strikes, e.MatchAnnulled(match.key)))
    elif decided and decided != judge(without):
        undoing.reopen(desk, match.stage)
        undoing.empty_places_fed_by(desk, match)
        desk.emit(*strikes, e.MatchReopened(match.key))
    else:  # the match stands, but its scores counted in a tie-break
        undoing.change(desk, match.stage, lambda desk: desk.emit(*strikes))


def reinstate(desk: Desk, command: c.Reinstate) -> None:
    t, player, undoing = desk.state, command.player, Undoing(command.note, command.cascade)
    if player not in t.entries:
        raise Invalid({"player": "This player never entered the tournament."})
    if t.is_in(player):
        return
    desk.require(*NOT_CANCELLED, to="reinstate a player")

    def put_back(desk: Desk) -> None:
        desk.emit(e.PlayerPutBack(player, command.note))
        _undo_forfeits(desk, player, undoing)

    if t.status == "open":
        require_room(t, 1)
        desk.emit(e.PlayerPutBack(player, command.note))
    elif line := t.last_line_of(player):
        undoing.change(desk, line.stage, put_back)
        _reinstate_absentees(desk)
    else:
        why = "They can only be entered, if the tournament takes late entries."
        raise Refusal(
            "wrong_status", f"This player left before the start, so has no place to return to. {why}"
        )


def _undo_forfeits(desk: Desk, player: PlayerId, undoing: Undoing) -> None:
    """Of the matches that they lost by having left, and of the knockout place that stayed empty for it."""
    t = desk.state
    for match in t.matches_played_by(player, t.stage.number):
        if absence.was_lost_by_leaving(t, match, player):
            undoing.empty_places_fed_by(desk, match)
            desk.emit(e.MatchReopened(match.key))
        elif match.decided_by and player in (match.winner, match.loser):
            theirs = e.Feed("winner" if match.winner == player else "loser", match.key)
            for later in t.matches_named(match.leads_to):
                place = later.feeds.index(theirs) if theirs in later.feeds else None
                if place is not None and later.players[place] is None:
                    undoing.empty_place(desk, later.key, place)


def _reinstate_absentees(desk: Desk) -> None:
    if desk.state.is_under_way:
        absence.reinstate(desk)
