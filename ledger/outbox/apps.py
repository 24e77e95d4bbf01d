from django.apps import AppConfig


class OutboxConfig(AppConfig):
    name = "ledger.outbox"
