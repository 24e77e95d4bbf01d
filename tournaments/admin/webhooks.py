from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from duels.admin import sentences
from duels.admin.console import ConsoleAdmin, operator_of
from duels.admin.decisions import DecisionForm
from duels.players.models import Player
from duels.web.paging import page_of
from ledger.outbox.destinations import MAX_URL_LENGTH
from ledger.outbox.models import Webhook
from tournaments import news
from tournaments.admin.fields import tournament_choice
from tournaments.services import webhooks

DELIVERIES_ON_A_PAGE = 25


class Add(DecisionForm):
    slug, title = "add", "Add a webhook"
    about = "Sends the site's feed to another server. Its page then has the secret that signs each item."
    reason_is = "private"
    url = forms.CharField(label="URL", max_length=MAX_URL_LENGTH)
    types = forms.MultipleChoiceField(
        choices=[(name, name) for name in news.PUBLIC],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="With none ticked, it gets all.",
    )

    def prepare(self) -> None:
        self.fields["tournament"] = tournament_choice()

    def carry_out(self) -> None:
        url, types, tournament = (self.cleaned_data[name] for name in ("url", "types", "tournament"))
        webhooks.add(url=url, types=types, tournament_id=tournament, **self.signed)


class WhileEnabled(DecisionForm):
    reason_is = "none"

    @classmethod
    def obstacle(cls, subject: Webhook, operator: Player) -> str | None:
        return None if subject.enabled else "This webhook is disabled. Enable it first."


class Test(WhileEnabled):
    slug, title = "test", "Send a test"

    def carry_out(self) -> None:
        webhooks.queue_test(webhook_id=self.subject.id, by=self.operator)


class SendAgain(WhileEnabled):
    slug, title = "send-again", "Send again"
    has_button = False
    delivery = forms.IntegerField(widget=forms.HiddenInput)

    def carry_out(self) -> None:
        webhooks.send_again(
            webhook_id=self.subject.id, delivery_id=self.cleaned_data["delivery"], by=self.operator
        )


class Enable(DecisionForm):
    slug, title = "enable", "Enable"
    reason_is = "private"

    @classmethod
    def obstacle(cls, subject: Webhook, operator: Player) -> str | None:
        return "This webhook is enabled already." if subject.enabled else None

    def carry_out(self) -> None:
        webhooks.enable(webhook_id=self.subject.id, **self.signed)


class Remove(DecisionForm):
    slug, title = "remove", "Remove"
    reason_is = "private"

    def carry_out(self) -> None:
        webhooks.remove(webhook_id=self.subject.id, **self.signed)


@admin.register(Webhook)
class WebhookAdmin(ConsoleAdmin):
    page_template = "admin/console/webhook.html"
    creation = Add
    decisions = [Test, Enable, Remove, SendAgain]
    list_display = ["url", "gets", "state"]
    ordering = ["url", "id"]

    def gets(self, hook: Webhook) -> str:
        return (", ".join(hook.types) or "all") + (" of one tournament" if hook.topic else "")

    def state(self, hook: Webhook) -> str:
        return "disabled" if not hook.enabled else "down" if hook.failing_since else "enabled"

    def page_context(self, request: HttpRequest, hook: Webhook) -> dict[str, Any]:
        newest_first = hook.deliveries.order_by("-id")
        return {
            "deliveries": page_of(newest_first.__getitem__, DELIVERIES_ON_A_PAGE, request.GET, "deliveries"),
            "log": sentences.latest_about("webhook", hook.id, operator_of(request)),
        }
