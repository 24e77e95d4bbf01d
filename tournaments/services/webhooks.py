"""Operators looking after webhooks. `ledger/outbox/webhooks.py` sends to them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

from duels.logbook import references
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services import authority
from duels.services.operations import Operation, operation
from ledger import clock, feed, store
from ledger.locks import lock_name, writing
from ledger.outbox import destinations, signing, webhooks
from ledger.outbox.models import Delivery, Webhook
from tournaments import news
from tournaments.selectors import outbox


def add(
    *,
    url: str,
    types: Sequence[str] = (),
    tournament_id: str | None = None,
    by: Player | None,
    reason: str = "",
) -> Webhook:
    """It gets what happens from now on."""
    authority.require(by, authority.OPERATOR)  # before its host is looked up
    if not set(types) <= set(news.PUBLIC):
        raise Invalid({"types": f"The types are: {', '.join(news.PUBLIC)}."})
    topic = outbox.named_tournament(tournament_id) if tournament_id else ""
    try:
        destinations.check_url(url)
    except destinations.BadDestination as error:
        raise Invalid({"url": str(error)}) from None
    hook = Webhook(id=store.new_id(), url=url, types=sorted(set(types)), topic=topic, free_at=clock.now())
    hook.secret = signing.new_secret()
    with operation("Add a webhook", by, reason, about=references.to("webhook", hook.id)) as op:
        op.write(lambda: lock_name("webhooks"))
        if Webhook.objects.count() >= webhooks.MAX_WEBHOOKS:
            raise Refusal("wrong_status", f"A site has at most {webhooks.MAX_WEBHOOKS} webhooks. Remove one.")
        where = f" of {references.to('tournament', topic)}" if topic else ""
        what = ", ".join(hook.types) or "every item"
        op.say(f"From now on, {destinations.host_of(url)} is sent {what}{where} from the feed.")
        op.write(lambda: _follow_from_now(hook))
    return hook


def remove(*, webhook_id: str, by: Player | None, reason: str = "") -> None:
    hook = outbox.webhook(webhook_id)
    with operation("Remove a webhook", by, reason) as op:
        op.say(f"The webhook to {destinations.host_of(hook.url)} goes, with its list of deliveries.")
        op.write(Webhook.objects.filter(id=hook.id).delete)


def enable(*, webhook_id: str, by: Player | None, reason: str = "") -> None:
    hook = outbox.webhook(webhook_id)
    with _operating(hook, "Enable a webhook", by, reason) as op:
        if not hook.enabled:
            op.say("It is sent what happens from now on.")
            op.write(lambda: _follow_from_now(hook))


def send_again(*, webhook_id: str, delivery_id: int, by: Player | None, reason: str = "") -> None:
    hook = _enabled(webhook_id)
    delivery = outbox.delivery(hook, delivery_id)
    with _operating(hook, "Send a delivery again", by, reason) as op:
        op.say(f"Delivery {delivery.pk}, of {delivery.type}, is sent again.")
        op.write(
            lambda: hook.deliveries.filter(id=delivery.pk).update(made_at=clock.now(), due_at=clock.now())
        )


def queue_test(*, webhook_id: str, by: Player | None, reason: str = "") -> Delivery:
    """For a web request, which must not wait for the receiver."""
    hook, now = _enabled(webhook_id), clock.now()
    delivery = Delivery(webhook=hook, type=Delivery.TEST, made_at=now, due_at=now)
    with _operating(hook, "Test a webhook", by, reason) as op:
        op.say(f"It is sent an item of the type {Delivery.TEST}, once.")
        op.write(delivery.save)
    return delivery


def test_now(*, webhook_id: str) -> Delivery:
    """For the command line, where no worker need be running."""
    hook = outbox.webhook(webhook_id)
    with writing():
        delivery = hook.deliveries.create(type=Delivery.TEST, made_at=clock.now())
    webhooks.record(hook.id, webhooks.attempt(hook, [webhooks.parcel_of_test(delivery)]))
    return outbox.delivery(hook, delivery.pk)


def _enabled(webhook_id: str) -> Webhook:
    if not (hook := outbox.webhook(webhook_id)).enabled:
        raise Refusal("wrong_status", "This webhook answered 410 Gone, and is disabled. Enable it first.")
    return hook


def _follow_from_now(hook: Webhook) -> None:
    feed.number_some()
    hook.enabled, hook.position = True, feed.mark(feed.LAST)
    hook.save()


def _operating(
    hook: Webhook, title: str, by: Player | None, reason: str
) -> AbstractContextManager[Operation]:
    return operation(title, by, reason, about=references.to("webhook", hook.id))
