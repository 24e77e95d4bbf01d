"""What players are to be told of: a notice for each of their routes, if they want that topic there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from duels import news as duel_news
from duels.models import ArenaSeat, Duel, Seat
from duels.players.models import Contact, Notice, Subscription, Topic
from duels.players.queries import among
from ledger import clock, feed
from ledger.locks import lock_name, writing
from ledger.lookout import Moment
from ledger.models import FeedItem
from tournaments import models, news, selectors

GRACE = timedelta(seconds=3)  # for a page that is on its way to the table to say that it is looking
LONGEST_WARNING = timedelta(days=1)
ARENA_RESULTS_EVERY_SECONDS = 600
ROWS_PER_WRITE = 500


class Reason(NamedTuple):
    player: int
    topic: Topic
    subject: str
    at: datetime
    not_before: datetime | None = None


def unreported_check_ins(now: Moment) -> QuerySet[models.Tournament]:
    reported = FeedItem.objects.filter(
        topic=OuterRef("id"), type=news.CHECK_IN, at__gte=OuterRef("check_in_opens_at")
    )
    return models.Tournament.objects.filter(
        ~Exists(reported), status="open", follows=None, check_in_opens_at__range=(now - feed.KEPT, now)
    )


def report_check_ins() -> None:
    """Check-in opens by the clock, with no event, so this writes its item in the feed."""
    now = clock.now()
    opened = unreported_check_ins(now)
    if opened.exists():
        with writing():
            lock_name("check-ins")
            feed.write(
                [feed.News(news.CHECK_IN, id, topic=id) for id in opened.values_list("id", flat=True)], now
            )


def gather(items: Sequence[FeedItem]) -> None:
    if not Contact.objects.exists():
        return
    by_type: dict[str, list[FeedItem]] = defaultdict(list)
    for item in items:
        by_type[item.type].append(item)

    def times(type: str) -> dict[str, datetime]:
        return {item.stream: item.at for item in by_type[type]}

    _add(_turns(times(duel_news.TURN)))
    _add(_invitations(times(duel_news.INVITATION)))
    _add(_results(times(duel_news.FINISHED)))
    _add(_check_ins(times(news.CHECK_IN)))
    _add(Reason(int(item.part), "place", item.stream, item.at) for item in by_type[news.PLACE])


def add_warnings(player: int) -> None:
    """For a new route, of the deadlines that the player has already."""
    start_by = selectors.agendas([player])[player].start_by
    _add(_warning(player, duel, deadline) for duel, deadline in start_by.items())


def _turns(times: Mapping[str, datetime]) -> Iterator[Reason]:
    has_contact = Exists(Contact.objects.filter(player=OuterRef("player_id")))
    seats = Seat.objects.filter(has_contact, duel__in=times, to_play=True, started_at=None)
    for player, duel, deadline in seats.values_list("player_id", "duel_id", "duel__due_at"):
        yield Reason(player, "turn", duel, times[duel])
        if deadline:
            yield _warning(player, duel, deadline)


def _warning(player: int, duel: str, deadline: datetime) -> Reason:
    """When a quarter of their time is left."""
    return Reason(player, "deadline", duel, deadline - min((deadline - clock.now()) / 4, LONGEST_WARNING))


def _invitations(times: Mapping[str, datetime]) -> Iterator[Reason]:
    for duel, guest in Duel.objects.filter(id__in=times).values_list("id", "invited_id"):
        if guest:
            yield Reason(guest, "invitation", duel, times[duel])


def _results(times: Mapping[str, datetime]) -> Iterator[Reason]:
    """An arena's come thick and fast, so they wait to go together."""
    in_arena = set(ArenaSeat.objects.filter(duel__in=times).values_list("duel_id", flat=True))
    for player, duel in Seat.objects.filter(duel__in=times).values_list("player_id", "duel_id"):
        at = times[duel]
        together_at = at + timedelta(seconds=-at.timestamp() % ARENA_RESULTS_EVERY_SECONDS)
        yield Reason(player, "result", duel, at, together_at if duel in in_arena else None)


def _check_ins(times: Mapping[str, datetime]) -> Iterator[Reason]:
    has_contact = Exists(Contact.objects.filter(player=OuterRef("player_id")))
    entries = models.Entry.objects.filter(has_contact, tournament__in=times, checked_in=False)
    for player, tournament in entries.values_list("player_id", "tournament_id"):
        yield Reason(player, "check_in", tournament, times[tournament])


def _add(reasons: Iterable[Reason]) -> None:
    rest = iter(reasons)
    while some := list(islice(rest, ROWS_PER_WRITE)):
        routes = _routes({reason.player for reason in some})
        made = [
            Notice(
                player_id=r.player,
                route=route,
                kind=r.topic,
                subject=r.subject,
                at=r.at,
                due_at=(r.not_before or r.at) + GRACE,
            )
            for r in some
            for route, topics in routes[r.player].items()
            if r.topic in topics
        ]
        if made:
            with writing():
                Notice.objects.bulk_create(made, ignore_conflicts=True)


def _routes(players: set[int]) -> dict[int, dict[str, list[str]]]:
    """For each player, the topics that they want on each route."""
    found: dict[int, dict[str, list[str]]] = defaultdict(dict)
    contacts = {each.player_id: each for each in Contact.objects.filter(player__in=among(players))}
    for player, contact in contacts.items():
        if contact.address and settings.SENDS_MAIL:
            found[player][Notice.EMAIL] = contact.by_email
    for player, id in Subscription.objects.filter(player__in=among(contacts)).values_list("player_id", "id"):
        found[player][id] = contacts[player].by_push
    return found
