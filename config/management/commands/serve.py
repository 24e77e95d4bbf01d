import os
import shlex
import shutil
import sys
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection

from config import counters, environment, processes
from config.supervisor import Child, Supervisor
from ledger.management.base import ConsoleCommand

MAX_DEFAULT_WEB_PROCESSES = 2  # keeps the embedded server small; more cores call for --processes


class Command(ConsoleCommand):
    help = "Migrate, then run the web server, a Celery worker and beat, restarting any that dies."
    example = "serve --host 0.0.0.0 --port 8000"

    def add_arguments(self, parser: CommandParser) -> None:
        processes.add_address_arguments(parser)
        parser.add_argument(
            "--processes",
            type=int,
            choices=range(1, 65),
            default=min(os.cpu_count() or 1, MAX_DEFAULT_WEB_PROCESSES),
            metavar="N",
            help="web server processes (default: %(default)s)",
        )

    def run(self, **options: Any) -> None:
        connection.close()
        listeners = processes.listeners(options["host"], options["port"], options["processes"])
        local_url = processes.url_of(listeners[0])
        (settings.DATA_DIR / environment.SERVED_URL_FILE).write_text(local_url)
        with counters.new_file(len(listeners)) as shared:
            supervisor = Supervisor()
            for row, fd in enumerate(listener.fileno() for listener in listeners):
                env = counters.environment(shared, row)
                supervisor.children.append(
                    Child("web", f"--fd={fd}", keep_open=[fd, shared.fileno()], env=env)
                )
            supervisor.children.append(Child("worker"))
            if not settings.BROKER_IS_EMBEDDED:
                supervisor.children.append(Child("beat"))
            self.announce(settings.PUBLIC_URL if settings.PUBLIC_URL_IS_SET else local_url, options["host"])
            supervisor.run()

    def announce(self, url: str, host: str) -> None:
        broker = "an embedded broker" if settings.BROKER_IS_EMBEDDED else "Redis"
        program = "duelctl" if shutil.which("duelctl") == sys.argv[0] else shlex.quote(sys.argv[0])
        lines = [
            f"Blackjack duels is at {url}",
            f"  API docs     {url}/api/v1/docs",
            f"  Admin        {url}/admin/",
            f"  Running on   {connection.display_name} and {broker}, with its files in {settings.DATA_DIR}",
            f"Make an operator with:  {program} player create NAME --staff",
            "Ctrl-C stops everything.",
        ]
        if host in ("0.0.0.0", "::") and not settings.PUBLIC_URL_IS_SET:
            lines.append("For other machines to get an answer, set DUELS_PUBLIC_URL to the address they use.")
        self.show({"url": url, "data_dir": str(settings.DATA_DIR)}, *lines)
        self.stdout.flush()
