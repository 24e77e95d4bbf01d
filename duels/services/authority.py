"""Who may decide what. Every operation asks here, and one that names no need is for operators."""

from typing import Any, Literal, NamedTuple, get_args

from django.conf import settings
from django.db.models import QuerySet

from duels.logbook.references import REFERENTS
from duels.players.models import Player
from duels.rules.refusals import Refusal
from ledger import store

# A host is any player, on a site that lets players hold small tournaments.
Rank = Literal["player", "host", "organiser", "operator"]
_RANKS = get_args(Rank)


class Need(NamedTuple):
    """With a `kind`, anyone but an operator must also run the tournament or schedule of that `id`."""

    rank: Rank
    kind: str = ""
    id: str = ""


ANYONE, HOST, ORGANISER, OPERATOR = map(Need, _RANKS)


def rank_of(by: Player | None) -> Rank:
    """None is the command line. Only a token with the scope `manage` carries its owner's role."""
    if by is None:
        return "operator"
    if by.scope != "manage" or not by.is_active:
        return "player"
    return "host" if by.role == "player" and settings.PLAYER_TOURNAMENTS else by.role


def has(by: Player | None, need: Need) -> bool:
    rank = rank_of(by)
    if _RANKS.index(rank) < _RANKS.index(need.rank):
        return False
    if not by or rank == "operator" or not need.kind:
        return True
    return store.is_id(need.id) and run_by(by, need.kind).filter(pk=need.id).exists()


def require(by: Player | None, need: Need) -> None:
    if not has(by, need):
        raise Refusal("forbidden", why_not(by, need))


def why_not(by: Player | None, need: Need) -> str:
    if by and by.scope != "manage":
        return f"This token's scope is {by.scope}. That takes one whose scope is manage."
    if need.kind and has(by, Need(need.rank)):
        return f"This {need.kind} is not yours, and has not been shared with you."
    return (
        "Only an operator can do this."
        if need == OPERATOR
        else "Only an organiser or an operator can do this."
    )


def run_by(player: Player, kind: str) -> QuerySet[Any]:
    """The tournaments or the schedules that they may decide about."""
    referent = REFERENTS[kind]
    everything = referent.model._default_manager.all()
    if rank_of(player) == "operator":
        return everything
    return referent.run_by(player.pk) if referent.run_by else everything.none()
