from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest

from duels.admin import sentences
from duels.admin.console import ConsoleAdmin, operator_of
from duels.admin.decisions import DecisionForm
from duels.logbook.references import Reader
from ledger.outbox.destinations import MAX_URL_LENGTH
from tournaments.admin.fields import schedule_choice, tournament_choice
from tournaments.models import Chat
from tournaments.services import chats


class Add(DecisionForm):
    slug, title = "add", "Add a chat"
    about = "Announces entries, starts, pairings, results and champions on Discord, Slack, Telegram and more."
    reason_is = "private"
    url = forms.CharField(
        label="Apprise URL",
        max_length=MAX_URL_LENGTH,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="For Discord or Slack, paste the channel's webhook URL. It is never shown again.",
    )
    language = forms.ChoiceField(choices=settings.LANGUAGES)

    def prepare(self) -> None:
        self.fields["schedule"], self.fields["tournament"] = schedule_choice(), tournament_choice()

    def carry_out(self) -> None:
        given = self.cleaned_data
        scope = {"schedule_id": given["schedule"], "tournament_id": given["tournament"]}
        chats.add(url=given["url"], language=given["language"], **scope, **self.signed)


class Test(DecisionForm):
    slug, title = "test", "Send a test"
    reason_is = "none"

    def carry_out(self) -> None:
        chats.queue_test(chat_id=self.subject.id, by=self.operator)


class Remove(DecisionForm):
    slug, title = "remove", "Remove"
    reason_is = "private"

    def carry_out(self) -> None:
        chats.remove(chat_id=self.subject.id, **self.signed)


@admin.register(Chat)
class ChatAdmin(ConsoleAdmin):
    page_template = "admin/console/chat.html"
    creation = Add
    decisions = [Test, Remove]
    list_display = ["name", "told_of", "state"]
    ordering = ["service", "id"]

    def name(self, chat: Chat) -> str:
        return f"{chat} {chat.id} ({chat.language})"

    def state(self, chat: Chat) -> str:
        return "failing" if chat.failing_since else "working" if chat.sent_at else "new"

    def told_of(self, chat: Chat) -> str:
        scope = chats.scope(chat)
        return "".join(piece.text for piece in Reader([scope]).pieces(scope))

    def page_context(self, request: HttpRequest, chat: Chat) -> dict[str, Any]:
        return {
            "scope": sentences.linked([chats.scope(chat)])[0],
            "language": dict(settings.LANGUAGES)[chat.language],
            "waiting": chat.announcements.filter(is_done=False).count(),
            "log": sentences.latest_about("chat", chat.id, operator_of(request)),
        }
