from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from config import processes
from ledger.management.base import ConsoleCommand


class Command(ConsoleCommand):
    help = "Run Celery beat alone. A second one does no harm."
    example = "beat"
    needs_database = False

    def run(self, **_: Any) -> None:
        if settings.BROKER_IS_EMBEDDED:
            raise CommandError(
                "Set CELERY_BROKER_URL: with the embedded broker, each worker has its own beat."
            )
        processes.end_with_supervisor()
        processes.run_beat()
