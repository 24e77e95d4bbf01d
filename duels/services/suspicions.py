"""Raising, dropping and dismissing suspicions. None of it does anything to a player."""

from collections.abc import Iterator
from typing import get_args

import msgspec
from django.db.models import QuerySet

from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.services.operations import operation
from duels.strategy.conduct import Conduct
from duels.strategy.findings import Finding, Kind, findings
from duels.suspicions import selectors
from duels.suspicions.models import Dismissal, Observation, Suspicion
from ledger import clock
from ledger.locks import lock_name, writing

LATEST_DUELS = 400  # of an account, in which a new suspicion is looked for

_Key = tuple[str, int]  # a kind, and the player who gains
_CONDUCT = msgspec.json.Decoder(Conduct)


def lock() -> None:
    lock_name("suspicions")


def review(account: int) -> None:
    """Nearly always there is nothing to suspect, and then nothing is locked."""
    standing = Suspicion.objects.filter(account_id=account)
    if not standing.exists() and not _strongest(account, []):
        return
    with writing():
        lock()
        rows = list(standing)
        found = _strongest(account, rows)
        standing.filter(id__in=[row.pk for row in rows if (row.kind, row.player_id) not in found]).delete()
        for (kind, player), finding in found.items():
            facts = {"evidence": finding.evidence, "duels": finding.duels}
            Suspicion.objects.update_or_create(facts, account_id=account, kind=kind, player_id=player)


def _strongest(account: int, standing: list[Suspicion]) -> dict[_Key, Finding]:
    """A suspicion's own period is weighed again, so that it outlasts honest play but not a void."""
    observed = Observation.objects.filter(player_id=account).order_by("-at", "-duel")
    histories = [*(_during(row, observed) for row in standing), observed[:LATEST_DUELS]]
    dismissals = list(Dismissal.objects.filter(account_id=account).order_by("at"))
    found = [finding for rows in histories for finding in _undismissed(account, _history(rows), dismissals)]
    in_order = sorted(found, key=lambda finding: finding.strength)
    return {(finding.kind, finding.gainer): finding for finding in in_order}


def _during(suspicion: Suspicion, observed: QuerySet[Observation]) -> QuerySet[Observation]:
    times = list(observed.filter(duel__in=suspicion.duels).values_list("at", flat=True))
    return observed.filter(at__range=(min(times), max(times))) if times else observed.none()


def _history(newest_first: QuerySet[Observation]) -> list[Conduct]:
    return [_CONDUCT.decode(text) for text in newest_first.values_list("conduct", flat=True)][::-1]


def _undismissed(account: int, history: list[Conduct], dismissals: list[Dismissal]) -> Iterator[Finding]:
    dismissed_at = {(dismissal.kind, dismissal.player_id): dismissal.at for dismissal in dismissals}

    def is_evidence(kind: Kind, conduct: Conduct) -> bool:
        until = dismissed_at.get((kind, account if kind == "foresight" else conduct.opponent))
        return until is None or conduct.at > until

    for kind in get_args(Kind):
        yield from findings(kind, account, [conduct for conduct in history if is_evidence(kind, conduct)])


def dismiss(*, suspicion_id: int, by: Player | None, reason: str = "") -> None:
    with operation("Dismiss a suspicion", by, reason) as op:
        op.write(lock)
        row = Suspicion.objects.filter(id=suspicion_id).first()
        if not row:
            raise Refusal("not_found", f"There is no suspicion {suspicion_id}. Check the id in the list.")
        op.concerns([row.player_id, row.account_id])
        op.say(f"This suspicion is dismissed: {selectors.charge(row)}")
        op.say("It comes back only if duels from now on are enough to raise it again.")
        op.write(Dismissal(kind=row.kind, player=row.player, account=row.account, at=clock.now()).save)
        op.write(row.delete)
