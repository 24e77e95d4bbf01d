from django.conf import settings
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors, shapes
from duels.api.tokens import MAX_PASSWORD_LENGTH
from duels.players import addresses, contacts, push
from duels.players.models import TOPICS, Scope
from duels.rules.refusals import Invalid
from duels.rules.span import is_zone
from duels.web.fields import Input, Text, read_body
from duels.web.schema import describe
from duels.web.serving import PASSWORDS
from duels.web.views import Endpoint
from ledger import store


class NotificationChoices(Input):
    by_push = serializers.ListField(child=serializers.ChoiceField(TOPICS), required=False)
    by_email = serializers.ListField(child=serializers.ChoiceField(TOPICS), required=False)
    language = serializers.ChoiceField([code for code, _ in settings.LANGUAGES], required=False)
    timezone = Text(required=False, max_length=64, help_text="Such as Europe/Rome, for deadlines.")


class NewEmail(Input):
    email = Text(max_length=addresses.MAX_LENGTH)
    password = Text(required=False, max_length=MAX_PASSWORD_LENGTH, help_text="If the account has one.")


class PushKeys(Input):
    p256dh = Text(max_length=100)
    auth = Text(max_length=32)


class PushSubscription(Input):
    """As the browser's `PushSubscription.toJSON()` gives it."""

    endpoint = Text()
    keys = PushKeys()
    expirationTime = serializers.FloatField(required=False, allow_null=True, help_text="Ignored.")


class Mine(Endpoint):
    permission_classes = [permissions.IsAuthenticated]
    scope: Scope = "manage"

    def settings_now(self) -> Response:
        return Response(selectors.notifications(self.player))


class Notifications(Mine):
    @describe("notifications_read", "What I am told of, and how", shapes.Notifications)
    def get(self, request: Request) -> Response:
        return self.settings_now()

    @describe("notifications_choose", "Change that", shapes.Notifications, body=NotificationChoices)
    def patch(self, request: Request) -> Response:
        body = read_body(request, NotificationChoices)
        if not is_zone(body.get("timezone", "UTC")):
            raise Invalid({"timezone": "This is not a time zone such as Europe/Rome."})
        contacts.choose(player=self.player, **body)
        return self.settings_now()


class Email(Mine):
    serving = PASSWORDS

    @describe(
        "notifications_give_email", "Give an address, to confirm by mail", shapes.Notifications, body=NewEmail
    )
    def post(self, request: Request) -> Response:
        addresses.give(
            player=self.player, address=request.META["REMOTE_ADDR"], **read_body(request, NewEmail)
        )
        return self.settings_now()

    @describe("notifications_remove_email", "Remove my address", None)
    def delete(self, request: Request) -> Response:
        addresses.remove(player=self.player)
        return Response(status=204)


class Subscriptions(Mine):
    @describe("notifications_subscribe", "Push to a browser", shapes.Notifications, body=PushSubscription)
    def post(self, request: Request) -> Response:
        body = read_body(request, PushSubscription)
        push.subscribe(player=self.player, endpoint=body["endpoint"], **body["keys"])
        return self.settings_now()


class Subscription(Mine):
    @describe("notifications_unsubscribe", "Push to it no more", None)
    def delete(self, request: Request, id: str) -> Response:
        if store.is_id(id):
            push.unsubscribe(player=self.player, id=id)
        return Response(status=204)


class Looking(Mine):
    scope = "play"

    @describe("duels_look", "I have this table in sight, so send me nothing about it for 45 seconds", None)
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        contacts.look_at(player=self.player, duel_id=selectors.visible(id, self.viewer).id)
        return Response(status=204)

    @describe("duels_look_away", "It is out of my sight again", None)
    def delete(self, request: Request, id: str) -> Response:
        contacts.look_away(player=self.player, duel_id=selectors.visible(id, self.viewer).id)
        return Response(status=204)
