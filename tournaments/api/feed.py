"""The site's public news: by the page, or as a live stream."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels.rules.refusals import Invalid, Refusal
from duels.web.fields import Input, read_query
from duels.web.live.paging import PAGE_SIZE
from duels.web.live.sources import Event, EventsByViewer, Parts, Source, Subject, event
from duels.web.live.views import stream
from duels.web.pagination import DEFAULT_LIMIT, MAX_LIMIT, link_with
from duels.web.schema import describe, describe_stream, reference
from duels.web.views import Endpoint
from ledger import feed
from tournaments import news, selectors, shapes
from tournaments.selectors.feed import shown

LATEST = "latest"
reference(shapes.FeedMatch)  # the schema names these two, though no answer is one by itself
reference(shapes.RemovedMatch)


class FeedLiveQuery(Input):
    after = serializers.CharField(required=False, help_text="A `cursor`, an item's `id`, or `latest`.")
    type = serializers.CharField(required=False, help_text="Repeat it, or separate types with commas.")
    tournament = serializers.CharField(required=False, help_text="Only it, its matches and its duels.")


class FeedQuery(FeedLiveQuery):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=DEFAULT_LIMIT)


class Filter(NamedTuple):
    types: tuple[str, ...]
    tournament: str

    def read(self, after: int, limit: int) -> feed.Page:
        return feed.read(after, limit, types=self.types, topic=self.tournament)


class Feed(Endpoint):
    @describe("feed_list", "The site's public news, oldest first", shapes.FeedPage, query=FeedQuery)
    def get(self, request: Request) -> Response:
        query, wanted = read_query(request, FeedQuery), _filter(request)
        is_behind = feed.number_some()  # so that what has just happened is there, with or without a worker
        after = _position(query["after"]) if "after" in query else feed.mark(feed.FORGOTTEN)
        page = wanted.read(after, query["limit"])
        if "after" in query:
            _require_kept(after)
        cursor = str(page.reached)
        following = link_with(request, "after", cursor) if page.has_more or is_behind else None
        return Response(shapes.FeedPage(shown(page.items), following, cursor))


class FeedLive(Endpoint):
    @describe_stream(
        "feed_live",
        "The same news as it comes, from `Last-Event-ID` or `after`, or else from now",
        dict.fromkeys(news.PUBLIC, shapes.FeedItem),
        query=FeedLiveQuery,
    )
    def get(self, request: Request) -> HttpResponse:
        query, wanted = read_query(request, FeedLiveQuery), _filter(request)
        feed.number_some()
        after = _position(request.headers.get("Last-Event-ID") or query.get("after", LATEST))
        _require_kept(after)
        return stream(request, [Subject(FEED, wanted, after=after)], last_event_id=after)


def _filter(request: Request) -> Filter:
    types = {name for given in request.query_params.getlist("type") for name in given.split(",") if name}
    if not types <= set(news.PUBLIC):
        raise Invalid({"type": f"The types are: {', '.join(news.PUBLIC)}."})
    tournament = request.query_params.get("tournament")
    return Filter(tuple(sorted(types or news.PUBLIC)), selectors.row(tournament).id if tournament else "")


def _position(cursor: str) -> int:
    last = feed.mark(feed.LAST)
    if cursor == LATEST:
        return last
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 19 and int(cursor) <= last):
        raise Invalid({"after": "This is not a cursor of this site's feed."})
    return int(cursor)


def _require_kept(after: int) -> None:
    if after < feed.mark(feed.FORGOTTEN):
        why = f"The feed keeps items for {feed.KEPT.days} days, and some after this cursor are gone."
        raise Refusal("cursor_expired", f"{why} Leave out `after` to begin with the oldest that is kept.")


def _marks(stamps: Mapping[Filter, int]) -> dict[Filter, EventsByViewer]:
    """They only wake the readers, and are never sent."""
    return {wanted: {None: [Event(None, last, b"")]} for wanted, last in stamps.items()}


def _items_between(wanted: Filter, after: int, until: int) -> Sequence[Event]:
    items = [item for item in wanted.read(after, PAGE_SIZE).items if (item.position or 0) <= until]
    return [
        Event(int(item.id), None, b"id: %s\n%s" % (item.id.encode(), event(item.type, item).text))
        for item in shown(items)
    ]


FEED = Source(
    lambda filters: dict.fromkeys(filters, feed.mark(feed.LAST)),
    _marks,
    keeps_seconds=float("inf"),
    is_slow=True,
    parts=Parts(_items_between, _items_between),
)
