from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels.web.fields import Input, Text, read_body
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from duels.web.views import Endpoint, StaffOnly
from ledger.outbox.models import Webhook as Row
from tournaments import shapes
from tournaments.selectors import outbox
from tournaments.services import webhooks


class WebhookBody(Input):
    url = Text()
    types = serializers.ListField(child=Text(), required=False, help_text="Of the feed. Left out: all.")
    tournament = Text(required=False, allow_null=True, help_text="Only it, its matches and its duels.")


class ForOperators(Endpoint):
    permission_classes = [StaffOnly]


class Webhooks(ForOperators):
    @describe("webhooks_list", "The site's webhooks", Page[shapes.Webhook], query=PageQuery)
    def get(self, request: Request) -> Response:
        rows = Row.objects.order_by("id")
        return Response(page_by_position(request, lambda part: list(map(outbox.shown_webhook, rows[part]))))

    @describe("webhooks_add", "Send the feed to a URL", shapes.NewWebhook, status=[201], body=WebhookBody)
    def post(self, request: Request) -> Response:
        body = read_body(request, WebhookBody)
        hook = webhooks.add(
            url=body["url"], types=body.get("types", ()), tournament_id=body.get("tournament"), by=self.player
        )
        return Response(outbox.shown_new_webhook(hook), 201)


class Webhook(ForOperators):
    @describe("webhooks_read", "One webhook", shapes.Webhook)
    def get(self, request: Request, id: str) -> Response:
        return Response(outbox.shown_webhook(outbox.webhook(id)))

    @describe("webhooks_remove", "Remove it", None)
    def delete(self, request: Request, id: str) -> Response:
        webhooks.remove(webhook_id=id, by=self.player)
        return Response(status=204)


class Enable(ForOperators):
    @describe("webhooks_enable", "Enable it again after a 410", shapes.Webhook)
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        webhooks.enable(webhook_id=id, by=self.player)
        return Response(outbox.shown_webhook(outbox.webhook(id)))


class Test(ForOperators):
    @describe("webhooks_test", "Send it a test. Its deliveries then have the answer", shapes.Delivery)
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        return Response(outbox.shown_delivery(webhooks.queue_test(webhook_id=id, by=self.player)))


class Deliveries(ForOperators):
    @describe("webhooks_deliveries", "Its deliveries, newest first", Page[shapes.Delivery], query=PageQuery)
    def get(self, request: Request, id: str) -> Response:
        rows = outbox.webhook(id).deliveries.order_by("-id")
        return Response(page_by_position(request, lambda part: list(map(outbox.shown_delivery, rows[part]))))


class SendAgain(ForOperators):
    @describe("webhooks_send_again", "Send a delivery again", shapes.Delivery)
    def post(self, request: Request, id: str, delivery: int) -> Response:
        read_body(request)
        webhooks.send_again(webhook_id=id, delivery_id=delivery, by=self.player)
        return Response(outbox.shown_delivery(outbox.delivery(outbox.webhook(id), delivery)))
