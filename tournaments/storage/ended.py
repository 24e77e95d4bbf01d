"""Marking the open duels that are over, so that finding a new result does not mean looking at them all."""

from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import Q, QuerySet

from duels.models import Duel
from ledger import sql
from ledger.chain import Fault
from ledger.locks import writing
from tournaments.models import OpenDuel

_OVER = ("finished", "cancelled")
_DUEL_IS_OVER = Q(duel__status__in=_OVER)


def mark(*, duel_id: str, **_: Any) -> None:
    sql.execute("UPDATE tournaments_openduel SET is_over = TRUE WHERE duel_id = ?", [duel_id])


def mark_those_over(duels: Collection[str]) -> None:
    """For duels that may have ended before their rows were there."""
    over = Duel.objects.filter(id__in=duels, status__in=_OVER).values_list("id", flat=True)
    OpenDuel.objects.filter(duel__in=list(over)).update(is_over=True)


def check() -> Iterator[Fault]:
    for tournament, duel in _mismarked().values_list("tournament_id", "duel_id"):
        yield Fault(tournament, None, f"tournaments_openduel is wrong about whether duel {duel} is over.")


def rebuild() -> int:
    with writing():
        wrong = _mismarked()
        return wrong.filter(is_over=True).update(is_over=False) + wrong.update(is_over=True)


def _mismarked() -> QuerySet[OpenDuel]:
    return OpenDuel.objects.filter(Q(_DUEL_IS_OVER, is_over=False) | Q(~_DUEL_IS_OVER, is_over=True))
