"""The three kinds of process: web server, Celery worker and beat."""

import asyncio
import errno
import os
import resource
import signal
import socket
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from email.utils import format_datetime

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.core.signals import request_started

from config.environment import DEFAULT_PORT
from ledger import changes, clock

SUPERVISED = "DUELS_SUPERVISED"
STOP_SECONDS = 5
STALLED_SECONDS = 0.5
WAKE_SECONDS = 0.25  # how often an idle process checks whether it is to stop
OPEN_FILES = 65_536


def add_address_arguments(parser: CommandParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="0 for any free one (default: %(default)s)"
    )


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listen(host: str, port: int, *, shared: bool = False) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=4096, reuse_port=shared)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Choose another with --port.") from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from None


def listeners(host: str, port: int, count: int) -> list[socket.socket]:
    """One for each web process. On one socket, whichever woke first would take a whole burst."""
    first = listen(host, port)  # not shared, so that a port in use is an error
    if sys.platform != "linux":  # only Linux spreads connections over shared sockets
        return [first] * count
    with first:
        port = first.getsockname()[1]
    return [listen(host, port, shared=True) for _ in range(count)]


def run_web(listener: socket.socket) -> None:
    import uvicorn  # here, so that only the process that needs it holds it in memory

    from config.connections import Connection
    from config.health import drop_ended_connection
    from duels.web.live.hub import hub

    class Server(uvicorn.Server):
        async def main_loop(self) -> None:
            """Pages set their countdowns by the Date header, so it turns with the site's clock."""
            while not self.should_exit:
                now = clock.now()
                self.server_state.default_headers = [(b"date", format_datetime(now, True).encode())]
                await asyncio.sleep(WAKE_SECONDS - now.timestamp() % WAKE_SECONDS)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            """uvicorn waits for every answer to end, which a stream never does by itself."""
            hub.close()
            asyncio.get_running_loop().call_later(STALLED_SECONDS, self.drop_stalled_readers)
            await super().shutdown(sockets)

        def drop_stalled_readers(self) -> None:
            for connection in list(self.server_state.connections):
                if connection.transport.get_write_buffer_size():
                    connection.transport.abort()

    _allow_more_open_files()
    request_started.connect(drop_ended_connection)
    config = uvicorn.Config(
        "config.asgi:application",
        http=Connection,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        backlog=4096,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=STOP_SECONDS - 2,
    )
    Server(config).run(sockets=[listener])


def _allow_more_open_files() -> None:
    """Each live stream is an open file, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def run_worker(queues: Sequence[str]) -> None:
    from celery.beat import EmbeddedService
    from celery.signals import task_prerun

    from config import watchdog
    from config.celery import TICKS, app

    changes.gather_from_now()
    if settings.BROKER_IS_EMBEDDED:
        # The embedded broker is this process's memory, so beat must be one of its threads.
        EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler).start()
    worker = app.Worker(
        queues=queues,
        pool="threads",
        concurrency=len(TICKS) + 1,  # one for each task's shift, and one for the ticks that extend them
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    # A tick counts when it begins, even if it only extends a shift or finds the database away.
    watchdog.watch(task_prerun, "No tick has come from beat and the broker")
    worker.start()
    sys.exit(worker.exitcode)


def run_beat() -> None:
    from celery.beat import Service
    from celery.signals import after_task_publish

    from config import watchdog
    from config.celery import app

    watchdog.watch(after_task_publish, "The broker has taken no tick")
    Service(app, scheduler_cls=app.conf.beat_scheduler).start()  # which does not read the setting by itself


def end_with_supervisor() -> None:
    """Under `serve`, standard input is a pipe that closes when `serve` dies, even by kill -9."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(STOP_SECONDS)
        os._exit(1)

    if os.environ.get(SUPERVISED):
        threading.Thread(target=watch, daemon=True).start()
