"""A tournament as it stands, read once for everyone who is watching it."""

from django.http import Http404
from msgspec import Struct

from ledger import store
from ledger.locks import reading
from ledger.models import Stream
from tournaments import selectors
from tournaments.pages.memo import Memo
from tournaments.projections import TOURNAMENTS
from tournaments.rules.tournament import Tournament
from tournaments.shapes import Full

KEPT_SECONDS = 5  # the version covers all but a player's new name


class Snapshot(Struct):
    version: int
    full: Full
    state: Tournament


_snapshots: Memo[Snapshot] = Memo(seconds=KEPT_SECONDS, size=16)


def snapshot(tournament_id: str) -> Snapshot:
    """One query, while the tournament does not change."""
    heads = Stream.objects.filter(kind=TOURNAMENTS.name, id=tournament_id)
    version = heads.values_list("version", flat=True).first() if store.is_id(tournament_id) else None
    if not version:
        raise Http404
    return _snapshots.get((tournament_id, version), lambda: _read(tournament_id, version))


def _read(tournament_id: str, version: int) -> Snapshot:
    """It may be newer than `version`, never older, and each change makes its readers ask again."""
    with reading():
        shown, state = selectors.tournament(tournament_id), selectors.state(tournament_id)
    return Snapshot(version, selectors.full_of(shown, state), state)
