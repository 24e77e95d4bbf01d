"""What the feed has waiting, as queries that can be part of a bigger one."""

from django.db.models import QuerySet, Subquery
from django.db.models.functions import Coalesce

from ledger import feed
from ledger.lookout import Moment
from ledger.models import FeedItem, FeedMark


def mark(name: str) -> Coalesce:
    return Coalesce(Subquery(FeedMark.objects.filter(name=name).values("position")), 0)


def unnumbered() -> QuerySet[FeedItem]:
    return FeedItem.objects.filter(position=None).order_by("id")


def unread_by(name: str) -> QuerySet[FeedMark]:
    """It has a row while the reader with this mark is behind."""
    return FeedMark.objects.filter(name=feed.LAST, position__gt=mark(name))


def expired(now: Moment) -> QuerySet[FeedItem]:
    """The first item, if it need no longer be kept."""
    first = FeedItem.objects.filter(position__gt=0).order_by("position").values("position")[:1]
    return FeedItem.objects.filter(position=Subquery(first), at__lte=now - feed.KEPT)
