"""Rebuilding the streams whose head and projections an earlier release made."""

import logging

from django.db import DataError, transaction
from django.db.models import Q, QuerySet

from ledger import rebuild
from ledger.chain import Fault
from ledger.kinds import KINDS
from ledger.locks import writing
from ledger.models import Stream

STREAMS_PER_TRANSACTION = 200
logger = logging.getLogger(__name__)


def outdated() -> QuerySet[Stream]:
    older = [Q(kind=kind.name, kind_version__in=range(kind.version)) for kind in KINDS.values()]
    return Stream.objects.filter(Q(*older, _connector=Q.OR))


def upgrade() -> None:
    """It can be killed at any point, and the next run carries on."""
    while True:
        with writing():
            heads = list(outdated().select_for_update(no_key=True)[:STREAMS_PER_TRANSACTION])
            if not heads:
                return
            for head in heads:
                _rebuild(head)
            if not outdated().exists():  # with the last of them, so that no kill can come in between
                for totals in filter(None, (kind.totals for kind in KINDS.values())):
                    totals.rebuild()


def _rebuild(head: Stream) -> None:
    try:
        with transaction.atomic():
            rebuild.restore(head.id, head, audited=False)
    except (Fault, DataError, OverflowError):
        # One damaged stream must not keep the site from starting.
        logger.warning("Stream %s could not be upgraded. Run `duelctl ledger verify`.", head.id)
        Stream.objects.filter(id=head.id).update(kind_version=KINDS[head.kind].version)
