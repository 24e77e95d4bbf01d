"""The duel as a kind of stream, and the rows that follow from its state."""

from collections.abc import Iterator

from django.dispatch import Signal

from duels import models, news, rating_audit, tallies
from duels.rules import events, rater
from duels.rules.audit import audit
from duels.rules.duel import Duel, evolve
from ledger.chain import Fault
from ledger.codec import Codec
from ledger.kinds import Kind, Totals
from ledger.projections import Change, Projection, Row

tournament_duel_ended = Signal()  # with `duel_id`, in the transaction that ends it


def player_topic(player: int) -> str:
    """Announced when they gain an invitation, or a seat, an entry or a place of theirs changes."""
    return f"player:{player}"


def _duel_rows(duel: Duel) -> Iterator[Row]:
    yield {
        "id": duel.id,
        "status": models.UNLISTED if duel.is_unanswered else duel.status,
        "tournament": duel.tournament,
        "invited_id": duel.invited,
        "quick_priority": _quick_priority(duel),
        "opened_at": duel.opened_at,
        "due_at": duel.due_at,
        "lacks_rating": rater.lacks_rating(duel),
        "by_marked_bot": duel.by_marked_bot,
    }


def _announce_end(changes: list[Change]) -> None:
    for _, row in changes:
        if row and row["tournament"] and row["status"] in ("finished", "cancelled"):
            tournament_duel_ended.send(models.Duel, duel_id=row["id"])


def _seat_rows(duel: Duel) -> Iterator[Row]:
    changes = {change.player: change for change in duel.rating_changes}
    clocks = duel.clocks_run_out if duel.closed_as == "finished" else []
    for player in duel.players:
        game, change = duel.game_of(player), changes.get(player)
        yield {
            "duel_id": duel.id,
            "player_id": player,
            "to_play": duel.is_turn_of(player),
            "quick": duel.quick,
            "started_at": game.clock.since if game else None,
            "ended_at": game.ended_at if game else None,
            "over_at": duel.ended_at,
            "ran_out_at": max((clock.until for clock in clocks), default=None),
            "outcome": _outcome(duel, player),
            "mu_change": change.mu if change else None,
            "sigma_change": change.sigma if change else None,
            "opponent_id": duel.opponent_of(player) if change else None,
        }


def _rating_step_rows(duel: Duel) -> Iterator[Row]:
    for position, step in enumerate(duel.rating_steps):
        read = {rating.player: rating for rating in step.reading.ratings} if step.reading else {}
        changes = {change.player: change for change in step.changes}
        is_limited = rater.limits_meetings(duel)
        assessment = duel.assessment if is_limited and position == 0 else None
        for player in duel.players:
            before, change = read.get(player), changes.get(player)
            yield {
                "duel_id": duel.id,
                "player_id": player,
                "position": position,
                "opponent_id": duel.opponent_of(player),
                "over_at": duel.ended_at,
                "number": before.step if before else None,
                "read_at": step.reading.read_at if step.reading else None,
                "mu_before": before.mu if before else None,
                "sigma_before": before.sigma if before else None,
                "meetings_before": assessment.meetings if assessment else None,
                "mu_change": change.mu if change else 0,
                "sigma_change": change.sigma if change else 0,
                "meetings_change": (step.move == "rated") - (step.move == "reversed") if is_limited else 0,
            }


def _arena_seat_rows(duel: Duel) -> Iterator[Row]:
    for player in duel.players if duel.in_arena and duel.status != "cancelled" else ():
        is_to_play = duel.seat_status(player) in ("waiting", "playing")
        yield {
            "duel_id": duel.id,
            "player_id": player,
            "tournament": duel.tournament,
            "opponent_id": duel.opponent_of(player),
            "phase": "to_play" if is_to_play else "done" if duel.is_full else "offered",
            "since": duel.answered_at or duel.opened_at,
        }


def _quick_priority(duel: Duel) -> int | None:
    """Lowest first, which is the shortest wait: a first game that has ended, one under way, none yet."""
    if not duel.quick or duel.status != "open":
        return None
    return 1 if duel.running_game else 0 if duel.games else 2


def _outcome(duel: Duel, player: int) -> str | None:
    if duel.status != "finished":
        return None
    if duel.winner == player:
        return "win"
    return "draw" if duel.winner is None and not duel.no_shows else "loss"


def _check_totals() -> Iterator[Fault]:
    yield from tallies.check()
    yield from rating_audit.check()


DUELS = Kind(
    name="duel",
    state_type=Duel,
    codec=Codec(events),
    evolve=evolve,
    projections=[
        Projection(models.Duel, "id", _duel_rows, _announce_end, announces=("invited_id", player_topic)),
        Projection(
            models.Seat, "duel_id", _seat_rows, tallies.count_seats, announces=("player_id", player_topic)
        ),
        Projection(models.ArenaSeat, "duel_id", _arena_seat_rows, other_columns=("in_match",)),
        Projection(models.RatingStep, "duel_id", _rating_step_rows),
    ],
    is_sealed=lambda duel: not duel.is_over,
    audit=audit,
    totals=Totals(_check_totals, tallies.rebuild),
    version=3,
    news_of=news.news_of,
    unchecked=rater.unchecked,
)
