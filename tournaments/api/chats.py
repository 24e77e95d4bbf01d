from functools import partial

from rest_framework.request import Request
from rest_framework.response import Response

from duels.web.decisions import ForOperators
from duels.web.fields import Input, Text, read_body
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from tournaments import models, shapes
from tournaments.selectors import outbox
from tournaments.services import chats


class NewChat(Input):
    url = Text(help_text="An Apprise URL.")
    language = Text(required=False, help_text="en or it.")
    schedule = Text(required=False, allow_null=True, source="schedule_id")
    tournament = Text(required=False, allow_null=True, source="tournament_id")


class Chats(ForOperators):
    @describe("chats_list", "The site's chats", Page[shapes.Chat], query=PageQuery)
    def get(self, request: Request) -> Response:
        rows = models.Chat.objects.order_by("id")
        return Response(page_by_position(request, lambda part: list(map(outbox.shown_chat, rows[part]))))

    @describe(
        "chats_add", "Announce tournaments there", shapes.Chat, status=[201], body=NewChat, previews=True
    )
    def post(self, request: Request) -> Response:
        return self.decide(
            partial(chats.add, by=self.player, **read_body(request, NewChat)), outbox.shown_chat, 201
        )


class Chat(ForOperators):
    @describe("chats_remove", "Remove it", None, previews=True)
    def delete(self, request: Request, id: str) -> Response:
        return self.decide(partial(chats.remove, chat_id=id, by=self.player))


class Test(ForOperators):
    @describe("chats_test", "Send it a short message", None, previews=True)
    def post(self, request: Request, id: str) -> Response:
        return self.decide(partial(chats.queue_test, chat_id=id, by=self.player, **read_body(request)))
