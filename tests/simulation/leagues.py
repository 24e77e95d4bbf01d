"""What must hold in every league, and from one season to the next, read from the ledger."""

from datetime import timedelta

from duels.rules import events as e
from tests.simulation.downtime import MAX_SLIP
from tournaments.rules import events as te


def check_event(history, before, event, at):
    if isinstance(event, e.StartMissed) and before.closing:
        assert at >= before.closing.until, f"someone is a no-show before the closing of {before.id}"
        _check_was_free(history, before, event)
    elif isinstance(event, te.DuelAssigned) and before.stage.plan.round_seconds:
        _check_dates(before, before.matches[event.match], history.events[event.duel], at)
    elif isinstance(event, te.TournamentStarted) and before.follows:
        carried = [event for event in history.events[before.id] if isinstance(event, te.RosterCarriedOver)]
        assert len(carried) == 1, f"{before.id} was given the last run's players {len(carried)} times"


def _check_was_free(history, duel, miss):
    for other in history.duels.values():
        is_of_match = other.tournament == duel.tournament and other.players == duel.players
        game = other.game_of(miss.player) if is_of_match and not other.voided else None
        if game and game.ended_at and game.clock.since < miss.window.until:
            assert game.ended_at <= miss.window.until, f"a no-show in {duel.id} was playing {other.id}"


def _check_dates(t, match, duel_events, at):
    """In a knockout's other brackets a round comes later than its number says, and never sooner."""
    length = timedelta(seconds=t.stage.plan.round_seconds)
    opens_at = t.stage.starts_at + (match.round - 1) * length
    closings = [event.closing.until for event in duel_events if isinstance(event, e.ClosingSet)]
    assert at >= opens_at - MAX_SLIP, f"{t.id}-{match.key} opened before its round"
    assert closings == [match.closes_at], f"a duel of {t.id}-{match.key} does not close with it"
    assert match.closes_at >= opens_at + length, f"{t.id}-{match.key} closes before its round"


def check_closings(world):
    for duel in world.history.duels.values():
        for miss in duel.no_shows if duel.closing and not duel.voided else ():
            assert not world.downtime.covers(miss.window.until), f"{duel.id} closed in a gap"
