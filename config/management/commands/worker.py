from typing import Any

from django.core.management.base import CommandParser

from config import processes
from config.celery import QUEUES
from ledger.management.base import ConsoleCommand


class Command(ConsoleCommand):
    help = "Run one Celery worker alone. With the embedded broker it runs its own beat."
    example = "worker --queue clock"
    needs_database = False  # it waits for one

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", action="append", choices=QUEUES, help="may be repeated (default: all)")

    def run(self, *, queue: list[str] | None, **_: Any) -> None:
        processes.end_with_supervisor()
        processes.run_worker(queue or QUEUES)
