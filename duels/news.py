"""Which of a duel's events go into the feed. None depends on what happens within a game."""

from duels.rules import events as e
from duels.rules.duel import Duel
from ledger.feed import News

FINISHED, CANCELLED = "duel.finished", "duel.cancelled"
TURN, INVITATION = "duel.turn", "duel.invitation"  # only for telling the players concerned

_TYPES: dict[type[e.Event], str] = {
    e.DuelFinished: FINISHED,
    e.DuelCancelled: CANCELLED,
    e.DuelVoided: CANCELLED,
    e.StartWindowOpened: TURN,
    e.PlayerInvited: INVITATION,
}


def news_of(duel: Duel, event: e.Event) -> News | None:
    what = _TYPES.get(type(event))
    if not what or duel.is_unanswered:
        return None
    if what == TURN and (duel.in_arena or not duel.is_full):  # the player has just asked for this duel
        return None
    return News(what, duel.id, topic=duel.tournament or "")
