import socket
from typing import Any

from django.core.management.base import CommandParser

from config import processes
from ledger.management.base import ConsoleCommand


class Command(ConsoleCommand):
    help = "Run one web server process alone."
    example = "web --port 8001"
    needs_database = False  # it must start, and answer 503, even while the database is away

    def add_arguments(self, parser: CommandParser) -> None:
        processes.add_address_arguments(parser)
        parser.add_argument("--fd", type=int, help="use this inherited listening socket instead")

    def run(self, *, host: str, port: int, fd: int | None, **_: Any) -> None:
        processes.end_with_supervisor()
        processes.run_web(processes.listen(host, port) if fd is None else socket.socket(fileno=fd))
