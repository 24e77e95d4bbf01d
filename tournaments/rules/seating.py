"""Whom an arena seats, and at which first game. It knows only what is public: who, since when, and points."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from duels.rules.events import PlayerId
from duels.rules.refusals import Refusal
from tournaments.rules.definition import StagePlan
from tournaments.rules.state import Tournament

MAX_UNANSWERED = 3
OFFERS_COMPARED = 50  # the oldest, so that a seat costs the same in any arena
LEAST_PATIENCE_SECONDS = 60


class Offer(NamedTuple):
    """A first game that has ended. `since` is when its duel opened: how long it took would tell of it."""

    duel: str
    player: PlayerId
    since: datetime


def best_first(
    offers: Iterable[Offer],
    plan: StagePlan,
    halves: Mapping[PlayerId, int],
    *,
    player: PlayerId,
    last_opponent: PlayerId | None,
) -> list[Offer]:
    """The closest in points. Each sixtieth of the arena that a game is older makes up for half a point."""
    patience = max(LEAST_PATIENCE_SECONDS, (plan.duration_seconds or 0) / 60)

    def order(offer: Offer) -> tuple[bool, float]:
        apart = abs(halves[offer.player] - halves[player])
        return offer.player == last_opponent, apart + offer.since.timestamp() / patience

    return sorted((offer for offer in offers if offer.player != player), key=order)


def require_arena(t: Tournament) -> None:
    if not t.definition.stages[0].is_arena:
        raise Refusal(
            "wrong_status", "This tournament has no arena. Its duels open by themselves: see GET /me."
        )


def require_may_sit(t: Tournament, player: PlayerId, duels: int) -> None:
    """`duels` counts those of their own that still wait for an answer, so that each can get one."""
    if t.status != "running":
        raise Refusal("wrong_status", f"This tournament is {t.status}. To play, it must be running.")
    if t.stage.arena not in ("open", "ended"):
        raise has_ended()
    if not t.is_in(player):
        raise Refusal("forbidden", "Only a player who is entered can play. Enter first.")
    if (most := t.stage.plan.max_duels) and duels >= most:
        raise Refusal("too_many_duels", f"You have had all the duels that this arena allows: {most:,}.")


def require_may_open(unanswered: int) -> None:
    if unanswered >= MAX_UNANSWERED:
        why = f"{MAX_UNANSWERED} of your first games wait for an answer, and there is none for you to answer."
        raise Refusal("too_many_duels", f"{why} Ask again in a moment.")


def has_ended() -> Refusal:
    return Refusal("wrong_status", "This arena has ended, and has no first game left for you to answer.")
