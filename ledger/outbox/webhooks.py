"""Sending the feed to webhooks, each item at least once.

A webhook follows the feed at its own pace, and gets deliveries for only a batch at a time. So one that is
down costs little, however much happens meanwhile.
"""

import time
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet

from ledger import clock, feed, feed_queries
from ledger.locks import writing
from ledger.lookout import Moment
from ledger.models import FeedItem
from ledger.outbox import retries, signing
from ledger.outbox.couriers import LEASE, Couriers
from ledger.outbox.models import Delivery, Webhook
from ledger.outbox.posting import Answer, post

MAX_WEBHOOKS = 100
BATCH = 200
BATCH_SECONDS = 5  # with one request's timeout, well within the lease
FAILURES_IN_A_ROW = 20
KEPT = timedelta(days=7)
GONE = 410


class Parcel(NamedTuple):
    delivery: Delivery
    id: str
    body: bytes


Attempts = list[tuple[Delivery, Answer]]


class Sender:
    """`show` turns items into what is sent. `public` are the types that may be."""

    def __init__(
        self, show: Callable[[Sequence[FeedItem]], Sequence[object]], public: Collection[str]
    ) -> None:
        self._show, self._public = show, public
        self.couriers: Couriers[str, Attempts] = Couriers("webhook", MAX_WEBHOOKS)

    def record_returned(self) -> None:
        for webhook_id, attempts in self.couriers.returned():
            record(webhook_id, attempts)

    def with_work(self) -> list[str]:
        return list(ready(clock.now()).exclude(id__in=self.couriers.busy).values_list("id", flat=True))

    def send(self, webhook_id: str) -> None:
        with writing():
            now = clock.now()
            hook = Webhook.objects.select_for_update().filter(id=webhook_id, free_at__lte=now).first()
            if not hook:
                return  # another worker has it
            due = self._due(hook, now)
            hook.free_at = now + LEASE if due else now
            hook.save(update_fields=["position", "free_at"])
        if due:
            self.couriers.send(hook.id, partial(attempt, hook, self._parcels(due)))

    def _due(self, hook: Webhook, now: datetime) -> list[Delivery]:
        """While it is failing, one at a time shows whether it is back."""
        due = hook.deliveries.filter(due_at__lte=now).order_by("due_at", "id")
        if room := BATCH - due[:BATCH].count():
            page = feed.read(hook.position, room, types=hook.types or self._public, topic=hook.topic)
            Delivery.objects.bulk_create(
                Delivery(webhook=hook, item=item.position, type=item.type, made_at=now, due_at=now)
                for item in page.items
            )
            hook.position = page.reached
        return list(due[: 1 if hook.failing_since else BATCH])

    def _parcels(self, due: Sequence[Delivery]) -> list[Parcel]:
        items = list(FeedItem.objects.filter(position__in=[each.item for each in due if each.item]))
        bodies = {
            i.position: msgspec.json.encode(shown) for i, shown in zip(items, self._show(items), strict=True)
        }
        if lost := [each.pk for each in due if each.item and each.item not in bodies]:
            with writing():
                Delivery.objects.filter(id__in=lost).update(due_at=None, answer="The item is no longer kept.")
        return [
            Parcel(each, str(each.item), bodies[each.item]) if each.item else parcel_of_test(each)
            for each in due
            if each.pk not in lost
        ]


def ready(now: Moment) -> QuerySet[Webhook]:
    """Those that are free, and are behind the feed or have a delivery due."""
    is_behind = Q(position__lt=feed_queries.mark(feed.LAST))
    is_due = Exists(Delivery.objects.filter(webhook=OuterRef("id"), due_at__lte=now))
    return Webhook.objects.filter(is_behind | is_due, enabled=True, free_at__lte=now)


def parcel_of_test(delivery: Delivery) -> Parcel:
    id = f"test-{delivery.webhook_id}-{delivery.pk}"
    return Parcel(
        delivery,
        id,
        msgspec.json.encode({"id": id, "type": Delivery.TEST, "at": delivery.made_at, "data": {}}),
    )


def attempt(hook: Webhook, parcels: Sequence[Parcel]) -> Attempts:
    """In order, until time is up or the receiver seems to be down."""
    attempts: Attempts = []
    until = time.monotonic() + BATCH_SECONDS
    for parcel in parcels:
        answer = post(hook.url, parcel.body, signing.headers(hook.secret, parcel.id, parcel.body))
        attempts.append((parcel.delivery, answer))
        if answer.is_down or answer.status == GONE or _keeps_failing(attempts) or time.monotonic() > until:
            break
    return attempts


def _keeps_failing(attempts: Attempts) -> bool:
    latest = attempts[-FAILURES_IN_A_ROW:]
    return len(latest) == FAILURES_IN_A_ROW and not any(answer.is_success for _, answer in latest)


def record(webhook_id: str, attempts: Attempts) -> None:
    with writing():
        now, hook = clock.now(), Webhook.objects.select_for_update().filter(id=webhook_id).first()
        if not hook:
            return
        for delivery, answer in attempts:
            is_settled = answer.is_success or delivery.type == Delivery.TEST
            hook.deliveries.filter(id=delivery.pk).update(
                attempts=delivery.attempts + 1,
                tried_at=now,
                answer_status=answer.status,
                answer=answer.text,
                due_at=None if is_settled else retries.next_try(delivery.made_at, now),
            )
        last = attempts[-1][1] if attempts else None
        is_down = bool(last and last.is_down)
        if hook.failing_since and last and last.is_success:  # it is back, so nothing need wait
            hook.deliveries.filter(due_at__isnull=False).update(due_at=now)
        hook.failing_since = (hook.failing_since or now) if is_down else None
        hook.free_at = now + retries.SHORTEST if is_down or _keeps_failing(attempts) else now
        if last and last.status == GONE:
            hook.enabled = False
            hook.deliveries.filter(due_at__isnull=False).update(due_at=None)
        hook.save()


def expired(now: Moment) -> QuerySet[Delivery]:
    return Delivery.objects.filter(made_at__lt=now - KEPT).order_by("made_at")


def forget_some() -> None:
    old = expired(clock.now())
    if old.filter(made_at__lt=clock.now() - KEPT - timedelta(minutes=1)).exists():  # so that it is seldom
        with writing():
            Delivery.objects.filter(id__in=list(old.values_list("id", flat=True)[:BATCH])).delete()
