"""Reading webhooks, their deliveries, and chats. All of it is for operators only."""

from typing import TypeVar

from django.db.models import Model, QuerySet
from msgspec.structs import asdict

from duels.rules.refusals import Invalid, Refusal
from ledger import store
from ledger.outbox.models import Delivery, Webhook
from tournaments import models, shapes

M = TypeVar("M", bound=Model)


def webhook(id: str) -> Webhook:
    return _found(Webhook.objects.all(), id, Refusal("not_found", f"There is no webhook {id!r}."))


def chat(id: str) -> models.Chat:
    return _found(models.Chat.objects.all(), id, Refusal("not_found", f"There is no chat {id!r}."))


def named_tournament(id: str) -> str:
    missing = Invalid({"tournament": f"There is no tournament {id[:40]!r}. Give its id."})
    return _found(models.Tournament.objects.all(), id, missing).id


def named_schedule(id: str) -> str:
    missing = Invalid({"schedule": f"There is no schedule {id[:40]!r}. Give its id."})
    return _found(models.Schedule.objects.all(), id, missing).id


def _found(rows: QuerySet[M], id: str, otherwise: Refusal) -> M:
    if not store.is_id(id) or not (row := rows.filter(pk=id).first()):
        raise otherwise
    return row


def delivery(hook: Webhook, id: int) -> Delivery:
    if not (found := hook.deliveries.filter(id=id).first()):
        raise Refusal("not_found", f"This webhook has no delivery {id}.")
    return found


def shown_webhook(hook: Webhook) -> shapes.Webhook:
    return shapes.Webhook(hook.id, hook.url, hook.types, hook.topic or None, hook.enabled, hook.failing_since)


def shown_new_webhook(hook: Webhook) -> shapes.NewWebhook:
    return shapes.NewWebhook(**asdict(shown_webhook(hook)), secret=hook.secret)


def shown_delivery(row: Delivery) -> shapes.Delivery:
    return shapes.Delivery(
        id=row.pk,
        item=str(row.item) if row.item else None,
        type=row.type,
        status=row.status,
        attempts=row.attempts,
        tried_at=row.tried_at,
        due_at=row.due_at,
        answer_status=row.answer_status,
        answer=row.answer,
    )


def shown_chat(row: models.Chat) -> shapes.Chat:
    scope = row.schedule or None, row.tournament or None
    return shapes.Chat(row.id, row.service, row.language, *scope, row.sent_at, row.failing_since)
