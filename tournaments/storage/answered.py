"""Marking the arena duels that have their matches, so that new answers are found without a search."""

from collections.abc import Collection, Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from duels.models import ArenaSeat
from ledger.chain import Fault
from ledger.locks import writing
from ledger.models import Stream
from tournaments.models import Assignment
from tournaments.storage import ended


def without_match() -> QuerySet[ArenaSeat]:
    return ArenaSeat.objects.filter(opponent_id__isnull=False, in_match=False)


def mark(duels: Collection[str]) -> None:
    """In the transaction that makes their matches. Under their locks, so that none ends unnoticed."""
    list(Stream.objects.filter(id__in=duels).order_by("id").select_for_update(no_key=True).values_list("id"))
    ArenaSeat.objects.filter(duel__in=duels).update(in_match=True)
    ended.mark_those_over(duels)


def check() -> Iterator[Fault]:
    for tournament, duel in _mismarked().values_list("tournament", "duel_id").distinct():
        yield Fault(tournament, None, f"duels_arenaseat is wrong about whether duel {duel} has its match.")


def rebuild() -> int:
    with writing():
        wrong = _mismarked()
        return wrong.filter(in_match=True).update(in_match=False) + wrong.update(in_match=True)


def _mismarked() -> QuerySet[ArenaSeat]:
    has_match = Exists(Assignment.objects.filter(tournament=OuterRef("tournament"), duel=OuterRef("duel_id")))
    return ArenaSeat.objects.filter(Q(has_match, in_match=False) | Q(~has_match, in_match=True))
