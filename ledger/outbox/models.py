from typing import Literal
from urllib.parse import urlsplit

from django.db import models

from ledger.models import ID_LENGTH

Status = Literal["waiting", "delivered", "failed"]


class Webhook(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    url = models.TextField()
    secret = models.CharField(max_length=100)
    types = models.JSONField(default=list, help_text="Empty for all that are public.")
    topic = models.CharField(max_length=ID_LENGTH)
    enabled = models.BooleanField(default=True)
    position = models.BigIntegerField(help_text="Up to here, the feed's items have their deliveries.")
    free_at = models.DateTimeField(help_text="Until then a worker has it, or it rests after a failure.")
    failing_since = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Webhook to {urlsplit(self.url).hostname}"  # the rest of a URL may be a secret


class Delivery(models.Model):
    """One item for one webhook, with the last answer. A test has no item."""

    TEST = "webhook.test"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    item = models.BigIntegerField(null=True, help_text="Its position in the feed.")
    type = models.CharField(max_length=40)
    made_at = models.DateTimeField(db_index=True)
    due_at = models.DateTimeField(null=True, help_text="Null once it is delivered or given up.")
    attempts = models.IntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    answer_status = models.IntegerField(null=True)
    answer = models.TextField(default="")

    class Meta:
        indexes = [
            models.Index(name="delivery_in_order", fields=["webhook", "id"]),
            models.Index(
                name="delivery_due",
                fields=["webhook", "due_at", "id"],
                condition=models.Q(due_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"

    @property
    def status(self) -> Status:
        if self.due_at:
            return "waiting"
        return "delivered" if 200 <= (self.answer_status or 0) < 300 else "failed"
