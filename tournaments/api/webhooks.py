from functools import partial

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels.web.decisions import ForOperators
from duels.web.fields import Input, Text, read_body
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from ledger.outbox.models import Webhook as Row
from tournaments import shapes
from tournaments.selectors import outbox
from tournaments.services import webhooks


class WebhookBody(Input):
    url = Text()
    types = serializers.ListField(child=Text(), required=False, help_text="Of the feed. Left out: all.")
    tournament = Text(required=False, allow_null=True, help_text="Only it, its matches and its duels.")


class Webhooks(ForOperators):
    @describe("webhooks_list", "The site's webhooks", Page[shapes.Webhook], query=PageQuery)
    def get(self, request: Request) -> Response:
        rows = Row.objects.order_by("id")
        return Response(page_by_position(request, lambda part: list(map(outbox.shown_webhook, rows[part]))))

    @describe(
        "webhooks_add",
        "Send the feed to a URL",
        shapes.NewWebhook,
        status=[201],
        body=WebhookBody,
        previews=True,
    )
    def post(self, request: Request) -> Response:
        body = read_body(request, WebhookBody)
        add = partial(webhooks.add, tournament_id=body.pop("tournament", None), by=self.player, **body)
        return self.decide(add, outbox.shown_new_webhook, 201)


class Webhook(ForOperators):
    @describe("webhooks_read", "One webhook", shapes.Webhook)
    def get(self, request: Request, id: str) -> Response:
        return Response(outbox.shown_webhook(outbox.webhook(id)))

    @describe("webhooks_remove", "Remove it", None, previews=True)
    def delete(self, request: Request, id: str) -> Response:
        return self.decide(partial(webhooks.remove, webhook_id=id, by=self.player))


class Enable(ForOperators):
    @describe("webhooks_enable", "Enable it again after a 410", shapes.Webhook, previews=True)
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        enable = partial(webhooks.enable, webhook_id=id, by=self.player)
        return self.decide(enable, lambda _: outbox.shown_webhook(outbox.webhook(id)))


class Test(ForOperators):
    @describe(
        "webhooks_test", "Send it a test. Its deliveries then have the answer", shapes.Delivery, previews=True
    )
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        return self.decide(partial(webhooks.queue_test, webhook_id=id, by=self.player), outbox.shown_delivery)


class Deliveries(ForOperators):
    @describe("webhooks_deliveries", "Its deliveries, newest first", Page[shapes.Delivery], query=PageQuery)
    def get(self, request: Request, id: str) -> Response:
        rows = outbox.webhook(id).deliveries.order_by("-id")
        return Response(page_by_position(request, lambda part: list(map(outbox.shown_delivery, rows[part]))))


class SendAgain(ForOperators):
    @describe("webhooks_send_again", "Send a delivery again", shapes.Delivery, previews=True)
    def post(self, request: Request, id: str, delivery: int) -> Response:
        read_body(request)
        send = partial(webhooks.send_again, webhook_id=id, delivery_id=delivery, by=self.player)
        return self.decide(
            send, lambda _: outbox.shown_delivery(outbox.delivery(outbox.webhook(id), delivery))
        )
