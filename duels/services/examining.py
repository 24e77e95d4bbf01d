"""Following the finished duels, to note each player's conduct in them.

Nothing is noted as a duel ends, so that costs a move nothing. A step that is repeated, after a kill or by
two processes at once, does no harm. Its thinking is done outside any transaction.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from django.db.models import Exists, Q

from duels import news, visibility
from duels.models import Duel, Seat
from duels.players.models import Player
from duels.projections import DUELS
from duels.services import suspicions
from duels.strategy.conduct import conduct_in
from duels.suspicions.models import Bookmark, Observation
from ledger import feed, feed_queries, store
from ledger.locks import writing
from ledger.lookout import Lookout

DUELS_PER_STEP = 200

_at_the_end = Lookout(
    lambda _: [
        Bookmark.objects.filter(
            ~Exists(feed_queries.unnumbered()), is_in_past=False, position__gte=feed_queries.mark(feed.LAST)
        )
    ]
)


def examine_all() -> None:
    while examine_some():
        pass


def examine_some() -> bool:
    """Whether there may be more."""
    if _at_the_end.sees_any():
        return False
    is_feed_behind = feed.number_some()
    bookmark = _bookmark()
    if bookmark.is_in_past and _examine_old(bookmark):
        return True
    page = feed.read(bookmark.position, DUELS_PER_STEP, types=(news.FINISHED, news.CANCELLED))
    if bookmark.position < feed.mark(feed.FORGOTTEN):
        _start_again(bookmark)
        return True
    if page.reached > bookmark.position:
        _examine([item.stream for item in page.items])
        _move(bookmark, position=page.reached)
    return page.has_more or is_feed_behind


def _bookmark() -> Bookmark:
    """There is none on a site that is new, upgraded or restored."""
    if not Bookmark.objects.exists():
        with writing():
            Bookmark.objects.get_or_create(id=1, defaults={"position": feed.mark(feed.LAST)})
    return Bookmark.objects.get()


def _move(bookmark: Bookmark, **fields: Any) -> None:
    """Unless another process has moved it meanwhile."""
    unmoved = Bookmark.objects.filter(position=bookmark.position, duel=bookmark.duel)
    with writing():
        unmoved.update(**fields)


def _start_again(bookmark: Bookmark) -> None:
    """The feed has forgotten news that was never read."""
    _move(bookmark, is_in_past=True, opened_at=None, duel="", position=feed.mark(feed.LAST))


def _examine_old(bookmark: Bookmark) -> bool:
    """Whether there may be more. Duels that end meanwhile are in the feed, after the bookmark's position."""
    duels = Duel.objects.order_by("opened_at", "id")
    if since := bookmark.opened_at:
        duels = duels.filter(Q(opened_at__gt=since) | Q(id__gt=bookmark.duel), opened_at__gte=since)
    found = list(duels[:DUELS_PER_STEP])
    _examine([duel.id for duel in found])
    if len(found) < DUELS_PER_STEP:
        _move(bookmark, is_in_past=False)
        return False
    _move(bookmark, opened_at=found[-1].opened_at, duel=found[-1].id)
    return True


def _examine(ids: Sequence[str]) -> None:
    if not ids:
        return
    observed = list(_observations(_with_status("finished", ids)))
    with writing():
        suspicions.lock()
        voided = _with_status("cancelled", ids)  # read under the lock, so that no void is overtaken
        Observation.objects.filter(duel__in=voided).delete()
        kept = [observation for observation in observed if observation.duel not in voided]
        Observation.objects.bulk_create(kept, ignore_conflicts=True)
    seated = Seat.objects.filter(duel_id__in=ids, over_at__isnull=False, player__is_bot=False)
    for account in sorted(set(seated.values_list("player_id", flat=True))):
        suspicions.review(account)


def _with_status(status: str, ids: Sequence[str]) -> set[str]:
    return {id for id, its in Duel.objects.filter(id__in=ids).values_list("id", "status") if its == status}


def _observations(ids: set[str]) -> Iterator[Observation]:
    duels = store.read_states(DUELS, ids).values()
    seated = Player.objects.filter(id__in={player for duel in duels for player in duel.players})
    bots = set(seated.filter(is_bot=True).values_list("id", flat=True))
    for duel in duels:
        visibility.require_over(duel)
        for player in set(duel.players) - bots:
            conduct = conduct_in(duel, player, is_against_bot=not bots.isdisjoint(duel.players))
            text = msgspec.json.encode(conduct).decode()
            yield Observation(duel=duel.id, player_id=player, at=conduct.at, conduct=text)
