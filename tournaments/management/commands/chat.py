import sys
from typing import Any

from django.core.management.base import CommandError

from duels import wording
from duels.management.base import DuelsCommand
from ledger.management.base import table
from ledger.outbox import chat_services
from tournaments.management.arguments import add_private_reason
from tournaments.messages import announcement_texts
from tournaments.models import Chat
from tournaments.selectors import outbox
from tournaments.services import chats

EXAMPLE = "chat add discord://ID/TOKEN --language it"


class Command(DuelsCommand):
    help = "Announce tournaments on Discord, Slack, Telegram, Matrix and other services that Apprise knows."
    example = EXAMPLE

    def add_verbs(self) -> None:
        add = self.verb(self.add, EXAMPLE)
        add.add_argument("url", metavar="URL", help="an Apprise URL, or - to read it from standard input")
        add.add_argument("--language", default="en", help="en or it (default: %(default)s)")
        add.add_argument("--schedule", metavar="ID", help="only this schedule's runs")
        add.add_argument("--tournament", metavar="ID", help="only this tournament")
        add_private_reason(add)
        self.verb(self.list_, "chat list")
        self.verb_on_one("chat", self.test)
        add_private_reason(self.verb_on_one("chat", self.remove))

    def add(self, *, url: str, language: str, schedule: str, tournament: str, reason: str, **_: Any) -> None:
        """Announce every tournament there, or only some. The URL is never shown again."""
        url = sys.stdin.readline().strip() if url == "-" else url
        chat = chats.add(
            url=url, language=language, schedule_id=schedule, tournament_id=tournament, by=None, reason=reason
        )
        self.show(outbox.shown_chat(chat), f"Added the {chat} {chat.id}.")

    def list_(self, **_: Any) -> None:
        """List them, and say which are failing."""
        found = list(Chat.objects.order_by("service", "id"))
        rows = [
            (
                c.id,
                c.service,
                c.language,
                c.schedule or c.tournament or "all",
                *map(wording.when, (c.sent_at, c.failing_since)),
            )
            for c in found
        ]
        columns = ["Id", "Service", "Language", "Told of", "Last sent", "Failing since"]
        self.show(list(map(outbox.shown_chat, found)), table(columns, rows) if rows else "There are none.")

    def test(self, *, id: str, **_: Any) -> None:
        """Send it a short message now."""
        chat = outbox.chat(id)
        if not chat_services.send(chat.url, [announcement_texts.of_test(chat)]):
            raise CommandError(f"{chat.service} did not take the message. Check the URL, and the network.")
        self.show(outbox.shown_chat(chat), "Sent.")

    def remove(self, *, id: str, reason: str, **_: Any) -> None:
        """Stop announcing there, and forget the URL."""
        chats.remove(chat_id=id, by=None, reason=reason)
        self.show({"id": id}, f"Chat {id} is removed.")
