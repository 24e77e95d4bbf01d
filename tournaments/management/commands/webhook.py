from typing import Any

from django.core.management.base import CommandError

from duels import wording
from duels.management.base import DuelsCommand
from ledger.management.base import table
from ledger.outbox.models import Webhook
from tournaments import news, shapes
from tournaments.management.arguments import add_private_reason
from tournaments.selectors import outbox
from tournaments.services import webhooks

EXAMPLE = "webhook add https://example.org/hooks/duels --type duel.finished"


class Command(DuelsCommand):
    help = "Send the site's feed to other servers, signed and at least once."
    example = EXAMPLE

    def add_verbs(self) -> None:
        add = self.verb(self.add, EXAMPLE)
        add.add_argument("url", metavar="URL")
        types = f"may be repeated (default: all). One of {', '.join(news.PUBLIC)}"
        add.add_argument("--type", dest="types", action="append", default=[], metavar="T", help=types)
        add.add_argument("--tournament", metavar="ID", help="only it, its matches and its duels")
        add_private_reason(add)
        self.verb(self.list_, "webhook list")
        self.verb_on_one("webhook", self.test)
        self.verb_on_one("webhook", self.deliveries)
        again = self.verb_on_one("webhook", self.send_again, "17")
        again.add_argument("delivery", type=int, metavar="DELIVERY", help="from `webhook deliveries`")
        add_private_reason(self.verb_on_one("webhook", self.enable))
        add_private_reason(self.verb_on_one("webhook", self.remove))

    def add(self, *, url: str, types: list[str], tournament: str | None, reason: str, **_: Any) -> None:
        """Send a URL what happens from now on, and print the secret that signs it."""
        hook = webhooks.add(url=url, types=types, tournament_id=tournament, by=None, reason=reason)
        self.show(outbox.shown_new_webhook(hook), f"Added webhook {hook.id}.", f"Its secret: {hook.secret}")

    def list_(self, **_: Any) -> None:
        """List them, and say which are failing."""
        found = [outbox.shown_webhook(hook) for hook in Webhook.objects.order_by("id")]
        rows = [(h.id, h.url, ", ".join(h.types) or "all", h.tournament, _state(h)) for h in found]
        self.show(
            found, table(["Id", "URL", "Types", "Tournament", "State"], rows) if rows else "There are none."
        )

    def test(self, *, id: str, **_: Any) -> None:
        """Send it a signed test now, and print the answer."""
        delivery = outbox.shown_delivery(webhooks.test_now(webhook_id=id))
        answer = f"{delivery.answer_status or ''} {delivery.answer}".strip()
        if delivery.status != "delivered":
            raise CommandError(f"The test failed: {answer}")
        self.show(delivery, f"Delivered: {answer}")

    def deliveries(self, *, id: str, **_: Any) -> None:
        """List its last 100 deliveries, with their answers."""
        found = list(map(outbox.shown_delivery, outbox.webhook(id).deliveries.order_by("-id")[:100]))
        rows = [(d.id, d.type, d.status, wording.when(d.tried_at), d.answer_status, d.answer) for d in found]
        self.show(
            found,
            table(["Id", "Type", "Status", "Tried", "Code", "Answer"], rows) if rows else "There are none.",
        )

    def send_again(self, *, id: str, delivery: int, **_: Any) -> None:
        """Have the worker send one of its deliveries again."""
        webhooks.send_again(webhook_id=id, delivery_id=delivery, by=None)
        self.show({"id": delivery}, f"Delivery {delivery} will be sent again.")

    def enable(self, *, id: str, reason: str, **_: Any) -> None:
        """Enable one that answered 410 Gone. It gets what happens from now on."""
        webhooks.enable(webhook_id=id, by=None, reason=reason)
        self.show(outbox.shown_webhook(outbox.webhook(id)), f"Webhook {id} is enabled.")

    def remove(self, *, id: str, reason: str, **_: Any) -> None:
        """Remove it, with whatever it has yet to be sent."""
        webhooks.remove(webhook_id=id, by=None, reason=reason)
        self.show({"id": id}, f"Webhook {id} is removed.")


def _state(hook: shapes.Webhook) -> str:
    if not hook.enabled:
        return "disabled, after a 410"
    return f"down since {wording.when(hook.failing_since)}" if hook.failing_since else "enabled"
